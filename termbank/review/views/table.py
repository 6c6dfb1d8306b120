"""The queue as a table, with bulk actions."""

import uuid

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.models import Bank, Role
from termbank.banks.undo import in_words
from termbank.review import bulk, deciding
from termbank.review.forms import BULK_LIMIT, BulkForm, FilterForm, TokenForm, read
from termbank.review.models import ACCEPTING, Batch, Card
from termbank.review.queue import taken_by_others
from termbank.review.views.pages import named_queue, page_context, recent_steps
from termbank.wording import gettext as _
from termbank.wording import ngettext

PAGE_SIZE = 50


@require_GET
def table(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    context = page_context(request, bank)
    form = FilterForm(request.GET)
    cards = form.cards(context["queue"])
    found = cards.aggregate(
        count=Count("pk"), rated=Count("pk", filter=Q(confidence__gt=0)), good=Sum("confidence", default=0)
    )
    paginator = Paginator(cards.values_list("pk", flat=True), PAGE_SIZE)
    vars(paginator)["count"] = found["count"]
    page = paginator.get_page(request.GET.get("page"))
    context |= {
        "form": form,
        "page": page,
        "rows": bulk.load_rows(bank, signed_in(request), list(page)),
        "waiting": form.is_valid() and form.cleaned_data["state"] in ("", Card.State.PENDING),
        "wrong": round(found["rated"] - found["good"]) if found["rated"] else None,
        "limit": BULK_LIMIT,
        "batches": recent_steps(context["queue"], signed_in(request)).filter(bulk=True)[:5],
    }
    return render(request, "review/table.html", context)


@require_POST
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    """Say what a bulk action would do. What is confirmed is these very pairs, whatever the filter matches by then."""
    bank, user = get_bank(request.user, slug, Role.TRANSLATOR), signed_in(request)
    queue = named_queue(request, bank)
    if request.POST.get("everything"):
        ids = FilterForm(request.GET).cards(queue).values_list("pk", flat=True)[:BULK_LIMIT]
        picks = [row.pick for row in bulk.load_rows(bank, user, list(ids))]
    else:
        picks = request.POST.getlist("pick")
    try:
        sent = read(BulkForm({"token": uuid.uuid4(), "action": request.POST.get("action"), "picks": " ".join(picks)}))
        busy = set(taken_by_others(user).values_list("card_id", flat=True)) & set(sent["picks"])
        if busy and busy == set(sent["picks"]):
            raise UserError(_("Everything that you picked is on someone else’s screen. Try again later."))
        rows = bulk.picked_rows(
            queue, user, {pk: pick for pk, pick in sent["picks"].items() if pk not in busy}, sent["action"]
        )
    except UserError as error:
        return render(request, "review/confirm.html", {"error": error})
    context = {
        "bank": bank,
        "action": sent["action"],
        "token": sent["token"],
        "queue": queue,
        "rows": rows,
        "riskiest": rows[:-6:-1] if sent["action"] in ACCEPTING else rows[:5],
        "unrated": sum(row.chance(sent["action"]) is None for row in rows),
        "errors": round(errors, 1) if (errors := bulk.expected_errors(rows, sent["action"])) < 10 else round(errors),
        "left_out": len(sent["picks"]) - len(rows),
        "picks": " ".join(row.pick for row in rows),
    }
    return render(request, "review/confirm.html", context)


@require_POST
def apply(request: HttpRequest, slug: str) -> HttpResponse:
    bank, user = get_bank(request.user, slug, Role.TRANSLATOR), signed_in(request)
    queue = named_queue(request, bank)
    try:
        sent = read(BulkForm(request.POST))
        batch = Batch.objects.replayed(bank, user, sent["token"])
        if batch is None:
            steps = bulk.steps_for(bulk.picked_rows(queue, user, sent["picks"], sent["action"]), sent["action"])
            batch = deciding.decide_many(queue=queue, user=user, token=sent["token"], steps=steps)
    except UserError as error:
        messages.error(request, str(error))
        return _back(request, bank)
    if left_out := len(sent["picks"]) - batch.size:
        text = ngettext(
            "%(count)s card was left out: someone else has it, or its entry in the bank says otherwise.",
            "%(count)s cards were left out: someone else has them, or their entries in the bank say otherwise.",
            left_out,
        )
        messages.warning(request, text % {"count": left_out})
    return _back(request, bank)


@require_POST
def undo(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    try:
        if batch := deciding.undo(bank=bank, user=signed_in(request), token=read(TokenForm(request.POST))["token"]):
            messages.success(request, _("The batch is undone, and its cards are back in the queue."))
            if batch.left:
                messages.warning(request, in_words(batch.left))
    except UserError as error:
        messages.error(request, str(error))
    return _back(request, bank)


def _back(request: HttpRequest, bank: Bank) -> HttpResponse:
    return redirect(f"{reverse('review:table', args=[bank.slug])}?{request.GET.urlencode()}")
