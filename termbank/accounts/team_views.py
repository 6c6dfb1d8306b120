from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from aligner.errors import UserError
from termbank.accounts import teams
from termbank.accounts.forms import InvitationForm, MemberForm
from termbank.accounts.models import Link
from termbank.accounts.services import full_url, invitation_path, link_at
from termbank.accounts.showing import show_secret, shown_secret
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import errors_into, submitted
from termbank.banks.models import Role
from termbank.wording import gettext as _


@never_cache
def team(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN if request.method == "POST" else Role.VIEWER)
    adding = "add-username" in request.POST
    member_form = MemberForm(request.POST if adding else None, prefix="add")
    if member_form.is_valid():
        with errors_into(member_form):
            teams.add_member(bank, **member_form.cleaned_data)
            return redirect("accounts:team", slug)
    invitation_form = InvitationForm(None if adding else submitted(request))
    if invitation_form.is_valid():
        made = invitation_path(bank=bank, created_by=signed_in(request), **invitation_form.cleaned_data)
        return show_secret(request, made)
    path = shown_secret(request)
    context = {
        "bank": bank,
        "members": bank.memberships.select_related("user").order_by("user__username"),
        "invitations": Link.objects.open().filter(bank=bank).order_by("pk"),
        "roles": Role.choices,
        "invitation_form": invitation_form,
        "member_form": member_form,
        "link": full_url(request, path) if link_at(Link.Kind.INVITATION, path) else "",
    }
    return render(request, "accounts/team.html", context)


@require_POST
def member(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    membership = get_object_or_404(bank.memberships, pk=pk)
    try:
        if "remove" in request.POST:
            teams.remove_member(membership)
            if membership.user == request.user:
                return redirect("home:list")
        elif (role := request.POST.get("role", "")) in Role.values:
            teams.set_role(membership, role)
            values = {"name": membership.user.username, "role": Role(role).label}
            messages.success(request, _("The role of %(name)s is now: %(role)s.") % values)
    except UserError as error:
        messages.error(request, str(error))
    return redirect("accounts:team", slug)


@require_POST
def withdraw(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    get_bank(request.user, slug, Role.ADMIN).invitations.filter(pk=pk).delete()
    return redirect("accounts:team", slug)
