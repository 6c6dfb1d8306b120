"""The settings page of a bank's own fields and its domains."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from aligner.errors import UserError
from termbank.banks import lists, usage
from termbank.banks.access import get_bank, signed_in
from termbank.banks.columns import choices
from termbank.banks.forms import LongText, errors_into, line, submitted
from termbank.banks.models import Bank, ListChange, Role
from termbank.banks.undo import in_words
from termbank.glossary.own_fields import LEVELS, OwnField
from termbank.home import relisting

_LEVELS = dict(choices(LEVELS))
_SHOWN_CHANGES = 10


class FieldForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=usage.MAX_NAME_LENGTH, widget=line())
    level = forms.ChoiceField(label=_("One value for each"), choices=choices(LEVELS))
    choices = LongText(label=_("Pick list"), help_text=_("One value a line. Leave it empty for free text."))


class ChangeFieldForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=usage.MAX_NAME_LENGTH, widget=line())
    more = LongText(label=_("More values"), help_text=_("One a line. A field with no values is free text."))


def _change(request: HttpRequest, bank: Bank, make: Callable[..., ListChange | None]) -> None:
    relisting.require_calm(bank)
    user = signed_in(request)
    if relisting.follow(make(user=user), user).change:
        messages.success(request, _("Saved. It can be undone under Latest changes."))


def _sent(request: HttpRequest, name: str) -> str:
    return request.POST.get(name, "").replace("\0", "")


def settings(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    form = FieldForm(submitted(request))
    if form.is_valid():
        with errors_into(form):
            values = form.cleaned_data | {"choices": form.cleaned_data["choices"].splitlines()}
            _change(request, bank, partial(lists.add_field, bank, **values))
            return redirect("home:lists", slug)
    context = {
        "bank": bank,
        "form": form,
        "fields": [(field, _LEVELS[field["level"]]) for field in bank.fields],
        "changes": bank.list_changes.order_by("-pk")[:_SHOWN_CHANGES],
        "job": relisting.unfinished(bank),
    }
    return render(request, "home/lists.html", context)


@require_safe
def found(request: HttpRequest, slug: str) -> HttpResponse:
    """Loaded after the page, since it reads the whole bank."""
    bank = get_bank(request.user, slug, Role.ADMIN)
    rows = [(used, _LEVELS[used.level]) for used in usage.undefined_fields(bank)]
    return render(request, "home/_found_fields.html", {"bank": bank, "rows": rows})


def _act(request: HttpRequest, bank: Bank, make: Callable[..., ListChange | None]) -> HttpResponse:
    try:
        _change(request, bank, make)
    except UserError as error:
        messages.error(request, str(error))
    return redirect("home:lists", bank.slug)


@require_POST
def adopt(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    wanted = _sent(request, "level"), _sent(request, "name")
    used = next((used for used in usage.undefined_fields(bank) if (used.level, used.name) == wanted), None)
    if used is None:
        return redirect("home:lists", slug)
    values = used.choices if "pick" in request.POST else []
    return _act(request, bank, partial(lists.add_field, bank, name=used.name, level=used.level, choices=values))


def field(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    own = lists.find_field(bank, request.GET.get("level", ""), request.GET.get("name", ""))
    if own is None:
        messages.error(request, _("That field has been renamed or removed."))
        return redirect("home:lists", slug)
    if "remove" in request.POST:
        return _act(request, bank, partial(lists.remove_field, bank, own))
    form = ChangeFieldForm(submitted(request), initial={"name": own["name"]})
    rows = list(zip(request.POST.getlist("was"), request.POST.getlist("value"), strict=False))
    if form.is_valid():
        with errors_into(form):
            _change(request, bank, partial(lists.change_field, bank, own, **_edited(own, rows, form.cleaned_data)))
            return redirect("home:lists", slug)
    rows = rows or list(zip(own["choices"], own["choices"], strict=True))
    return render(
        request,
        "home/field.html",
        {"bank": bank, "own": own, "level": _LEVELS[own["level"]], "form": form, "rows": rows},
    )


def _edited(own: OwnField, rows: list[tuple[str, str]], typed: dict[str, str]) -> dict[str, Any]:
    """Values that a colleague has listed since the page was opened stay."""
    now = {was: value for was, value in rows if was in own["choices"]}
    values = [*(now.get(was, was) for was in own["choices"]), *typed["more"].splitlines()]
    return {"name": typed["name"], "choices": values, "renamed": now}


@require_POST
def domain(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    was, name = _sent(request, "was"), _sent(request, "name")
    if not was:
        return _act(request, bank, partial(lists.add_domain, bank, name=name))
    if "remove" in request.POST:
        return _act(request, bank, partial(lists.remove_domain, bank, was))
    return _act(request, bank, partial(lists.rename_domain, bank, was, name=name))


@require_POST
def undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    try:
        if left := relisting.undo(get_object_or_404(bank.list_changes, pk=pk), signed_in(request)).left:
            messages.warning(request, in_words(left))
    except UserError as error:
        messages.error(request, str(error))
    return redirect("home:lists", slug)
