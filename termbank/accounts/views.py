"""Signing in, and the pages that one-time links lead to."""

from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.accounts import locking_out, services, throttle
from termbank.accounts.forms import ChangePasswordForm, NewAccountForm, NewPasswordForm, SignInForm
from termbank.accounts.models import Link
from termbank.accounts.showing import show_secret, shown_secret
from termbank.accounts.unsent import Unsent, hand_back
from termbank.banks.access import banks_for, require_installation_admin, signed_in, with_role
from termbank.banks.forms import submitted
from termbank.wording import gettext as _

form_page = require_http_methods(["GET", "HEAD", "POST"])


class SignInView(LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.headers.get("HX-Request"):
            # A background request was sent here because its login ended. It must fail, not swap in this page.
            return HttpResponse(_("You are signed out."), status=401, content_type="text/plain; charset=utf-8")
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            has_admin=services.has_admin(), unsent=Unsent.carried_by(self.request), **kwargs
        )

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        unsent = Unsent.carried_by(self.request)
        return hand_back(self.request, unsent, status=200) if unsent else response

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        status = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", status=404)


def _redeem(request: HttpRequest, link: Link, user: User) -> HttpResponse:
    try:
        services.redeem(link, user)
    except UserError:
        return _dead_link(request)
    throttle.forget_attempts(user.username)
    if link.kind == Link.Kind.RESET:
        auth.logout(request)
    if not user.is_active:
        messages.warning(request, _("Your password is set. You can sign in once an admin has unblocked your account."))
        return redirect("accounts:login")
    auth.login(request, user)
    if link.kind == Link.Kind.FIRST_START and not banks_for(user).exists():
        return redirect("home:create")
    return redirect(link.bank or "home:list")


@login_not_required
@never_cache
@form_page
def first_start(request: HttpRequest) -> HttpResponse:
    link = services.find_link(Link.Kind.FIRST_START, request.GET.get("key", ""))
    if link is None:
        return _dead_link(request)
    form = NewAccountForm(submitted(request))
    if form.is_valid():
        return _redeem(request, link, form.save(commit=False))
    return render(request, "accounts/first_start.html", {"form": form})


@login_not_required
@never_cache
@form_page
def invitation(request: HttpRequest) -> HttpResponse:
    link = services.find_link(Link.Kind.INVITATION, request.GET.get("key", ""))
    if link is None:
        return _dead_link(request)
    if isinstance(request.user, User):
        bank = banks_for(request.user).filter(invitations=link).first()
        if bank and with_role(bank).role.covers(link.role):
            messages.info(request, _("You are already in this bank. The link still works for someone else."))
            return redirect(bank)
        if request.method == "POST":
            return _redeem(request, link, request.user)
        return render(request, "accounts/invitation.html", {"link": link})
    form = NewAccountForm(submitted(request))
    if form.is_valid():
        return _redeem(request, link, form.save(commit=False))
    return render(request, "accounts/invitation.html", {"link": link, "form": form})


@login_not_required
@never_cache
@form_page
def reset(request: HttpRequest) -> HttpResponse:
    link = services.find_link(Link.Kind.RESET, request.GET.get("key", ""))
    if link is None or link.user is None:
        return _dead_link(request)
    form = NewPasswordForm(link.user, submitted(request))
    if form.is_valid():
        return _redeem(request, link, form.save(commit=False))
    return render(request, "accounts/password.html", {"form": form})


@form_page
def change_password(request: HttpRequest) -> HttpResponse:
    form = ChangePasswordForm(signed_in(request), submitted(request))
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed, and your other sessions are signed out."))
        return redirect("home:list")
    return render(request, "accounts/password.html", {"form": form})


@never_cache
@form_page
def people(request: HttpRequest) -> HttpResponse:
    require_installation_admin(request.user)
    me = signed_in(request)
    if request.method == "POST":
        # Nobody acts on their own account here, so an active admin always remains.
        person = get_object_or_404(User.objects.exclude(pk=me.pk), username=clean(request.POST.get("person", "")))
        action = request.POST.get("action", "")
        if action == "reset":
            return show_secret(request, services.reset_path(person, created_by=me))
        if action in ("promote", "demote"):
            User.objects.filter(pk=person.pk).update(is_superuser=action == "promote")
        elif action == "block":
            locking_out.block(person)
        elif action == "unblock":
            locking_out.unblock(person)
        return redirect("accounts:people")
    everyone = User.objects.order_by("username").prefetch_related("memberships__bank", "api_tokens", "identities")
    context: dict[str, Any] = {
        "people": everyone,
        "tokens": [token for person in everyone for token in person.api_tokens.all()],
    }
    if link := services.link_at(Link.Kind.RESET, path := shown_secret(request)):
        context |= {"person": link.user, "link": services.full_url(request, path)}
    return render(request, "accounts/people.html", context)
