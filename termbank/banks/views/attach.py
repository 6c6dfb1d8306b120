"""An entry's links and pictures."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from termbank.banks import editing, linking
from termbank.banks.access import get_bank, signed_in
from termbank.banks.columns import choices
from termbank.banks.forms import errors_into, line, number_from
from termbank.banks.models import Concept, Role
from termbank.banks.pictures import MAX_CAPTION_LENGTH, add_picture, picture_response, pictures_of
from termbank.banks.search import load_entries, related_entries, search_entries
from termbank.banks.views.browse import by_language, entry_rows, get_concept, headword, named_links
from termbank.banks.views.write import _errors_as_messages
from termbank.formats.images import MEDIA_TYPES
from termbank.glossary.entries import RELATIONS

_OFFERED = 20


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Picture"),
        widget=forms.FileInput({"accept": ",".join(MEDIA_TYPES.values())}),
        help_text=_("PNG, JPEG, GIF, WebP or BMP, of up to 10 MB."),
    )
    caption = forms.CharField(label=_("Caption"), required=False, max_length=MAX_CAPTION_LENGTH, widget=line())


class CaptionForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    address = forms.CharField(strip=False)
    caption = forms.CharField(required=False)


def _page(request: HttpRequest, slug: str, pk: int) -> tuple[Concept, dict[str, Any]]:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    concept = get_concept(bank, pk)
    return concept, {"bank": bank, "concept": concept, "headword": headword(by_language(bank, concept))}


def links(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    concept, context = _page(request, slug, pk)
    bank, lead = concept.bank, context["headword"]
    if lead is None:
        return redirect(concept)
    if request.method == "POST":
        with _errors_as_messages(request):
            if relation := next((name for name in RELATIONS if name in request.POST), None):
                other = get_concept(bank, number_from(request.POST[relation]))
                linking.link(concept, other, relation, user=signed_in(request))
            elif uid := request.POST.get("remove", "").replace("\0", ""):
                linking.unlink(concept, uid, user=signed_in(request))
        return redirect(request.get_full_path())
    if query := request.GET.get("q", "").strip()[:500]:
        others = load_entries(bank, [found for found in search_entries(bank, query)[:_OFFERED] if found != pk])
    else:
        others = related_entries(bank, lead.text, lead.language, exclude=pk, limit=_OFFERED)
    context |= {
        "query": query,
        "links": named_links(concept),
        "rows": entry_rows(bank, others, bank.languages[:2]),
        "relations": choices(RELATIONS),
    }
    return render(request, "banks/links.html", context)


def pictures(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    concept, context = _page(request, slug, pk)
    if context["headword"] is None:
        return redirect(concept)
    if (sent := CaptionForm(request.POST)).is_valid():
        address, caption = sent.cleaned_data["address"], sent.cleaned_data["caption"]
        fields = {"pictures": editing.Patch({address: None if "remove" in request.POST else caption})}
        with _errors_as_messages(request):
            editing.edit_entry(concept, user=signed_in(request), version=sent.cleaned_data["version"], fields=fields)
        return redirect(request.path)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with errors_into(form):
            add_picture(
                concept, form.cleaned_data["file"], user=signed_in(request), caption=form.cleaned_data["caption"]
            )
            return redirect(request.path)
    context |= {"form": form, "pictures": pictures_of(concept.bank, concept.pictures)}
    return render(request, "banks/pictures.html", context)


@require_safe
def picture(request: HttpRequest, slug: str, pk: int) -> HttpResponseBase:
    return picture_response(get_object_or_404(get_bank(request.user, slug).pictures, pk=pk))
