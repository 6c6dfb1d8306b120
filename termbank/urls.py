from django.urls import include, path, register_converter

from termbank.approval.urls import guest_urls
from termbank.banks.slugs import SlugConverter
from termbank.banks.views.terms import everywhere
from termbank.tools.urls import keyed_urls

register_converter(SlugConverter, "bank")

urlpatterns = [
    path("", include("termbank.accounts.urls")),
    path("", include("termbank.home.urls")),
    path("search/", everywhere, name="search"),
    path("banks/<bank:slug>/terms/", include("termbank.banks.urls")),
    path("banks/<bank:slug>/terms/", include("termbank.upkeep.urls")),
    path("banks/<bank:slug>/corpora/glossaries/", include("termbank.glossaries.urls")),
    path("banks/<bank:slug>/corpora/", include("termbank.corpora.urls")),
    path("banks/<bank:slug>/jobs/", include("termbank.jobs.urls")),
    path("banks/<bank:slug>/runs/", include("termbank.runs.urls")),
    path("banks/<bank:slug>/review/", include("termbank.review.urls")),
    path("banks/<bank:slug>/approval/", include("termbank.approval.urls")),
    path("sign-off/", include(guest_urls)),
    path("banks/<bank:slug>/export/", include("termbank.exports.urls")),
    path("banks/<bank:slug>/compare/", include("termbank.evaluation.urls")),
    path("banks/<bank:slug>/tools/", include("termbank.tools.urls")),
    path("", include(keyed_urls)),
    path("api/", include("termbank.api.urls")),
]
