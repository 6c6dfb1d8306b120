"""The way to the single sign-on provider, and back. Links lead there, since our forms may post only to us."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from aligner.errors import UserError
from termbank.accounts import sign_on
from termbank.wording import gettext as _

ERRAND = "sign-on"  # in the session, while its browser is at the provider


def connect_key(request: HttpRequest) -> str:
    """So that no other site's link can tie an identity to the account that is signed in."""
    return salted_hmac("connect", request.session.session_key or "", algorithm="sha256").hexdigest()


@login_not_required
@never_cache
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    if not settings.SIGN_ON:
        raise Http404
    after = request.GET.get("next", "")
    after = after if after.startswith("/") and url_has_allowed_host_and_scheme(after, None) else reverse("home:list")
    if request.user.is_authenticated and not constant_time_compare(
        request.GET.get("connect", ""), connect_key(request)
    ):
        return redirect(after)
    request.session[ERRAND] = {"next": after, "connects": request.user.pk}
    try:
        return sign_on.leave_for_provider(request)
    except UserError as error:
        return _failed(request, error, after)


@login_not_required
@never_cache
@require_GET
def finish(request: HttpRequest) -> HttpResponse:
    if not settings.SIGN_ON:
        raise Http404
    errand = request.session.pop(ERRAND, {})
    after = errand.get("next", reverse("home:list"))
    try:
        if not isinstance(request.user, User):
            auth.login(request, sign_on.account_for(sign_on.verified_claims(request)))
        elif errand.get("connects") == request.user.pk:
            sign_on.connect(request.user, sign_on.verified_claims(request))
            messages.success(request, _("Single sign-on now opens this account."))
    except UserError as error:
        return _failed(request, error, after)
    return redirect(after)


def _failed(request: HttpRequest, error: UserError, after: str) -> HttpResponse:
    messages.error(request, str(error))
    return redirect(
        after if request.user.is_authenticated else f"{reverse('accounts:login')}?{urlencode({'next': after})}"
    )


def offer(request: HttpRequest) -> dict[str, object]:
    """A context processor."""
    return {"sign_on": {"connect_key": lambda: connect_key(request)} if settings.SIGN_ON else None}
