from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from termbank.banks.access import get_bank
from termbank.review import plots, stats
from termbank.review.views.pages import page_context

WORTHWHILE = 0.2  # below one term in five cards, a team's time is better spent on another corpus


@require_GET
def dashboard(request: HttpRequest, slug: str) -> HttpResponse:
    context = page_context(request, get_bank(request.user, slug))
    queue = context["queue"]
    bands, people = stats.bands(queue), stats.by_person(queue)
    worthwhile = [band for band in bands if band.chance >= WORTHWHILE]
    context |= {
        "bands": [band for band in bands if band.waiting or band.decided],
        "people": list(people.items()),
        "most_decided": max((person.decided for person in people.values()), default=0),
        "good_left": round(sum(band.good for band in bands)),
        "worthwhile_cards": sum(band.waiting for band in worthwhile),
        "worthwhile_terms": round(sum(band.good for band in worthwhile)),
        "latest": stats.latest_acceptance(queue),
        "progress_plot": plots.progress(stats.by_day(queue)),
        "acceptance_plot": plots.acceptance(bands),
        "yield_plot": plots.yield_ahead(bands),
    }
    return render(request, "review/dashboard.html", context)
