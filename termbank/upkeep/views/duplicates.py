"""The Duplicates page, and the hint beside a term that is being typed."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import number_from, typed_query
from termbank.banks.models import Bank, Role
from termbank.banks.search import load_entries
from termbank.banks.store import Revision
from termbank.banks.views.browse import entry_rows
from termbank.glossary.status import by_language
from termbank.upkeep import duplicates
from termbank.upkeep.duplicates import Comparison
from termbank.upkeep.models import Pair
from termbank.wording import gettext as _

_PAGE_SIZE = 10
_HINTS = 3


@require_safe
def known(request: HttpRequest, slug: str) -> HttpResponse:
    bank, language = get_bank(request.user, slug), request.GET.get("language", "")
    text, entry = typed_query(request.GET, "text"), number_from(request.GET.get("entry"))
    matches = duplicates.known_as(bank, language, text, outside=entry) if language in bank.languages else []
    others = [code for code in bank.languages if code != language][:2]
    concepts = load_entries(bank, [match.other.concept_id for match in matches[:_HINTS]])
    rows = {row["concept"].pk: row for row in entry_rows(bank, concepts, others)}
    hints = [(match, rows[match.other.concept_id]) for match in matches if match.other.concept_id in rows]
    return render(request, "upkeep/known.html", {"bank": bank, "hints": hints, "more": len(matches) - len(hints)})


@require_safe
def pairs(request: HttpRequest, slug: str) -> HttpResponse:
    bank, distinct = get_bank(request.user, slug, Role.TRANSLATOR), "distinct" in request.GET
    listed = duplicates.listed_pairs(bank, Pair.State.DISTINCT if distinct else Pair.State.OPEN)
    page = Paginator(listed, _PAGE_SIZE).get_page(request.GET.get("page"))
    decided = bank.pairs.filter(user=signed_in(request)).exclude(merge__undone=True)
    last = decided.select_related("first", "second").order_by("decided_at").last()
    job = duplicates.latest_scan(bank)
    context = {
        "bank": bank,
        "job": job,
        "outdated": bool(job and job.result.get("revision") != bank.revision),
        "distinct": distinct,
        "page": page,
        "comparisons": [(one, _sides(bank, one)) for one in duplicates.compare(bank, list(page))],
        "last": last,
        "last_terms": last and last.first.terms.order_by("pk")[:2],
    }
    return render(request, "upkeep/duplicates.html", context)


def _sides(bank: Bank, comparison: Comparison) -> list[tuple[Revision, list[Any]]]:
    """Each entry with its terms by language, and whether each is one that the other entry has too."""
    shared = {term.pk for match in comparison.matches for term in (match.one, match.other)}
    places = {code: place for place, code in enumerate(bank.languages)}
    sides = []
    for revision in (comparison.first, comparison.second):
        groups = sorted(by_language(revision.entry).items(), key=lambda group: places.get(group[0], len(places)))
        sides.append((revision, [(code, [(one, one.id in shared) for one in terms]) for code, terms in groups]))
    return sides


@require_POST
def scan(request: HttpRequest, slug: str) -> HttpResponse:
    duplicates.start_scan(get_bank(request.user, slug, Role.TRANSLATOR), user=signed_in(request))
    return redirect("upkeep:duplicates", slug)


@require_POST
def decide(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank, user, sent = get_bank(request.user, slug, Role.TRANSLATOR), signed_in(request), request.POST
    try:
        if (pair := bank.pairs.filter(pk=pk).first()) is None:
            raise UserError(_("A newer scan has replaced that pair, so nothing was done."))
        if sent.get("answer") == "merge":
            versions = number_from(sent.get("first")), number_from(sent.get("second"))
            duplicates.merge_pair(pair, user=user, versions=versions, answers={key: sent.get(key, "") for key in sent})
        elif sent.get("answer") == "distinct":
            duplicates.keep_apart(pair, user=user)
        elif sent.get("answer") == "undo":
            duplicates.reopen(pair, user=user)
    except UserError as error:
        messages.error(request, str(error))
    return redirect(f"{reverse('upkeep:duplicates', args=[slug])}?{request.GET.urlencode()}".rstrip("?"))
