"""Check a text, and the pages on which keys are made and revoked."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from aligner.messages import language_name
from termbank.accounts.models import digest
from termbank.accounts.services import full_url
from termbank.accounts.showing import show_secret, shown_secret
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import errors_into, submitted
from termbank.banks.models import Role
from termbank.glossary import languages
from termbank.glossary.entries import STATUSES
from termbank.tools import keys
from termbank.tools.forms import CheckingKeyForm, FileKeyForm, PageKeyForm
from termbank.tools.models import Key

FORMS: dict[str, Any] = {
    Key.Purpose.CHECKING: CheckingKeyForm,
    Key.Purpose.FILE: FileKeyForm,
    Key.Purpose.PAGE: PageKeyForm,
}


@require_safe
def text(request: HttpRequest, slug: str) -> HttpResponse:
    """Its script calls the API."""
    bank = get_bank(request.user, slug)
    shown = [(code, language_name(code), languages.direction(code)) for code in bank.languages]
    return render(
        request, "tools/text.html", {"bank": bank, "section": "text", "languages": shown, "statuses": STATUSES}
    )


@never_cache
def key_list(request: HttpRequest, slug: str, purpose: str) -> HttpResponse:
    needed = keys.ROLES[purpose]
    bank, user = get_bank(request.user, slug, needed if request.method == "POST" else Role.VIEWER), signed_in(request)
    form = FORMS[purpose](bank, submitted(request))
    if form.is_valid():
        with errors_into(form):
            return show_secret(request, keys.make_key(bank, user=user, purpose=purpose, **form.options())[1])
    listed, secret = list(keys.keys_for(bank, user).filter(purpose=purpose)), shown_secret(request)
    made = next((key for key in listed if key.digest == digest(secret)), None)
    context = {
        "bank": bank,
        "section": purpose,
        "form": form if bank.role.covers(needed) else None,
        "keys": listed,
        "lapsed": keys.lapsed(bank, listed),
        "address": full_url(request, keys.path_of(made, secret)) if made else "",
    }
    return render(request, f"tools/{purpose}_keys.html", context)


@require_POST
def revoke(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug)
    key = get_object_or_404(keys.keys_for(bank, signed_in(request)), pk=pk)
    key.delete()
    return redirect(f"tools:{key.purpose}", slug)
