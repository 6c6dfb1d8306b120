"""The API's two pages: tokens and the reference."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from termbank.accounts.models import digest
from termbank.accounts.showing import show_secret, shown_secret
from termbank.api.authentication import create_token
from termbank.api.models import Token
from termbank.banks.access import signed_in
from termbank.banks.forms import line, submitted


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=100, widget=line())
    read_only = forms.BooleanField(
        label=_("Read only"),
        required=False,
        help_text=_("Enough to search, find and check terms in text, and fetch releases."),
    )


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), TokenForm(submitted(request))
    if form.is_valid():
        return show_secret(request, create_token(user, **form.cleaned_data))
    key = shown_secret(request)
    if key and not user.api_tokens.filter(digest=digest(key)).exists():
        key = ""
    return render(request, "api/tokens.html", {"tokens": user.api_tokens.all(), "form": form, "key": key})


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    tokens = Token.objects.all() if user.is_superuser else user.api_tokens
    tokens.filter(pk=pk).delete()
    return redirect("accounts:people" if user.is_superuser and "people" in request.POST else "api:tokens")


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")
