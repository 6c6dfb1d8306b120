from django.urls import include, path

from termbank.approval.urls import guest_urls
from termbank.banks.views.terms import everywhere
from termbank.tools.urls import keyed_urls

urlpatterns = [
    path("", include("termbank.accounts.urls")),
    path("", include("termbank.home.urls")),
    path("search/", everywhere, name="search"),
    path("banks/<slug:slug>/terms/", include("termbank.banks.urls")),
    path("banks/<slug:slug>/terms/", include("termbank.upkeep.urls")),
    path("banks/<slug:slug>/corpora/glossaries/", include("termbank.glossaries.urls")),
    path("banks/<slug:slug>/corpora/", include("termbank.corpora.urls")),
    path("banks/<slug:slug>/jobs/", include("termbank.jobs.urls")),
    path("banks/<slug:slug>/runs/", include("termbank.runs.urls")),
    path("banks/<slug:slug>/review/", include("termbank.review.urls")),
    path("banks/<slug:slug>/approval/", include("termbank.approval.urls")),
    path("sign-off/", include(guest_urls)),
    path("banks/<slug:slug>/export/", include("termbank.exports.urls")),
    path("banks/<slug:slug>/compare/", include("termbank.evaluation.urls")),
    path("banks/<slug:slug>/tools/", include("termbank.tools.urls")),
    path("", include(keyed_urls)),
    path("api/", include("termbank.api.urls")),
]
