from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from termbank.api import errors, views
from termbank.api.resources import (
    banks,
    comments,
    corpora,
    decisions,
    entries,
    jobs,
    keys,
    lists,
    matches,
    notes,
    outputs,
    pictures,
    proofs,
    proposing,
    references,
    runs,
    searching,
    sign_off,
    upkeep,
    using,
)

router = SimpleRouter(use_regex_path=False)
router.register("banks", banks.Banks, "banks")
router.register("search", searching.Search, "search")
for resource in (
    *(banks.Members, banks.Invitations),
    *(corpora.Corpora, corpora.Documents, corpora.Concordance, corpora.Glossaries),
    *(jobs.Jobs, runs.Runs, runs.Proposals, decisions.Decisions, comments.Comments),
    *(references.References, proposing.Fills, proposing.LanguageModel),
    *(entries.Entries, entries.History, matches.Matches),
    *(lists.Fields, lists.Domains, lists.Relistings, pictures.Pictures),
    *(sign_off.Coverage, sign_off.Drafts, sign_off.Verdicts, sign_off.ReviewLinks, notes.Notes),
    *(outputs.Readiness, outputs.Findings, outputs.Exports, outputs.Releases),
    *(upkeep.Changes, upkeep.Duplicates),
    *(using.Checks, using.Annotations, proofs.Proofs, keys.Keys),
):
    name = resource.__name__.lower()
    router.register(f"banks/<bank:slug>/{name}", resource, name)

app_name = "api"
urlpatterns = [
    path("", views.reference, name="reference"),
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke, name="revoke"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("", include(router.urls)),
    re_path(r"", errors.unknown_address),
]
