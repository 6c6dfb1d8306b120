"""Drafts, verdicts on them, and review links."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.accounts.services import full_url
from termbank.api.base import BankResource
from termbank.api.fields import Id, Language, LeftSerializer
from termbank.api.resources.entries import EntryFilters, EntrySerializer
from termbank.api.resources.jobs import JobSerializer
from termbank.approval import links, policy, verdicts
from termbank.approval.models import MAX_NOTE_LENGTH, ReviewLink, Verdict
from termbank.approval.reviewers import Reviewer
from termbank.banks.models import Role
from termbank.banks.search import Filters, load_entries, search_entries
from termbank.banks.signing import Seen
from termbank.glossary.entries import MAX_TERM_LENGTH
from termbank.jobs.models import Job
from termbank.wording import gettext as _


class MemberResource(BankResource):
    """Viewers may write too: what each person may do is the services' to say."""

    write_role = Role.VIEWER

    @property
    def reviewer(self) -> Reviewer:
        return Reviewer.member(self.bank, self.user)


class CoverageSerializer(serializers.Serializer):
    language = serializers.CharField()
    approved = serializers.IntegerField(help_text="Terms in force, even if a change to them waits.")
    draft = serializers.IntegerField(help_text="Terms that wait for sign-off, new or changed.")
    missing = serializers.IntegerField(help_text="Entries with no usable term.")


class Coverage(BankResource):
    serializer_class = CoverageSerializer

    def list(self, request: Request, **_: Any) -> Response:
        """How far each language has come."""
        return self.page(policy.coverage(self.bank, self.bank.concepts.count()), CoverageSerializer)


class DraftFilters(serializers.Serializer):
    language = Language(default="", help_text="By default, all that you approve.")
    q = serializers.CharField(max_length=500, default="", allow_blank=True)


class Drafts(MemberResource):
    serializer_class = EntrySerializer
    filters = DraftFilters

    @extend_schema(responses=EntrySerializer(many=True))
    def list(self, request: Request, **_: Any) -> Response:
        """The entries that wait for sign-off, oldest first. The terms that do have `waits`."""
        asked = self.asked(DraftFilters)
        found = self.reviewer.waiting_entries(asked["language"], asked["q"])
        return self.page(found, EntrySerializer, lambda ids: load_entries(self.bank, ids))


class VerdictSerializer(serializers.ModelSerializer):
    class Meta:
        model = Verdict
        fields = ["id", "action", "reason", "count", "batch", "username", "link", "created_at"]


class Ruled(serializers.Serializer):
    action = serializers.ChoiceField(Verdict.Action.choices)
    reason = serializers.CharField(max_length=MAX_NOTE_LENGTH, default="", help_text="Required to reject.")


class SignedTerm(serializers.Serializer):
    id = Id()
    version = Id(help_text="Of its entry, as you read it.")
    text = serializers.CharField(max_length=MAX_TERM_LENGTH, required=False, help_text="A correction to approve.")


class NewVerdict(Ruled):
    terms = SignedTerm(many=True, allow_empty=False, max_length=verdicts.MAX_TERMS)  # type: ignore[call-arg]


class VerdictOnAll(Ruled, DraftFilters):
    as_of = serializers.DateTimeField(default=timezone.now, help_text="What others changed later goes on waiting.")


class VerdictOutcome(serializers.Serializer):
    verdict = VerdictSerializer(allow_null=True, help_text="Null if nothing was done.")
    done = serializers.ListField(child=serializers.IntegerField())
    stale = serializers.ListField(child=serializers.IntegerField(), help_text="Changed, settled or gone since.")
    refused = serializers.DictField(child=serializers.CharField(), help_text="Why each of these goes on waiting.")


class VerdictUndone(serializers.Serializer):
    left = LeftSerializer(many=True)


class Verdicts(mixins.ListModelMixin, MemberResource):
    """Approvals and rejections that are not undone, oldest first."""

    serializer_class = VerdictSerializer

    def rows(self) -> QuerySet[Verdict]:
        return self.reviewer.verdicts() if self.action == "undo" else self.bank.verdicts.standing().order_by("pk")

    @extend_schema(request=NewVerdict, responses={200: VerdictOutcome})
    def create(self, request: Request, **_: Any) -> Response:
        """Approve, correct or reject terms in the languages that you approve."""
        sent, reviewer = self.sent(NewVerdict), self.reviewer
        terms = [Seen(term["id"], term["version"]) for term in sent["terms"]]
        corrections = {term["id"]: term["text"] for term in sent["terms"] if "text" in term}
        verdict = verdicts.new_verdict(reviewer, sent["action"], sent["reason"])
        return self.answer(verdicts.decide(reviewer, verdict, terms, corrections), VerdictOutcome)

    @extend_schema(request=VerdictOnAll, responses={202: JobSerializer})
    @action(detail=False, methods=["post"])
    def all(self, request: Request, **_: Any) -> Response:
        """One verdict on all that `drafts` lists for the same filter."""
        sent, reviewer = self.sent(VerdictOnAll), self.reviewer
        verdict = verdicts.new_verdict(reviewer, sent["action"], sent["reason"])
        job = verdicts.decide_all(reviewer, verdict, language=sent["language"], query=sent["q"], as_of=sent["as_of"])
        return self.answer(job, JobSerializer, 202)

    @extend_schema(request=None, responses={200: VerdictUndone, 202: JobSerializer})
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        """Take back one of your own. A job undoes one on more than 1,000 terms."""
        left = verdicts.undo(self.reviewer, self.get_object())
        return (
            self.answer(left, JobSerializer, 202)
            if isinstance(left, Job)
            else self.answer({"left": left}, VerdictUndone)
        )


class ReviewLinkSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(
        [links.OPEN, links.REVOKED, links.EXPIRED, links.ORPHANED],
        help_text="`orphaned`: its maker can no longer grant it.",
    )
    created_by = serializers.CharField(source="created_by.username", allow_null=True)
    approved = serializers.IntegerField(help_text="Terms approved through it.")
    comments = serializers.IntegerField()

    class Meta:
        model = ReviewLink
        fields = [
            *("id", "title", "message", "languages", "size", "state", "approved", "comments"),
            *("created_by", "created_at", "expires_at"),
        ]


class MadeReviewLink(ReviewLinkSerializer):
    url = serializers.CharField(help_text="It cannot be had again.")

    class Meta(ReviewLinkSerializer.Meta):
        fields = [*ReviewLinkSerializer.Meta.fields, "url"]


class NewReviewLink(serializers.Serializer):
    title = serializers.CharField(max_length=100)
    message = serializers.CharField(max_length=MAX_NOTE_LENGTH, default="", allow_blank=True)
    languages = serializers.ListField(child=Language(), min_length=1, max_length=100)
    days = serializers.IntegerField(min_value=1, max_value=links.MAX_DAYS, default=links.USUAL_DAYS)
    entries = serializers.ListField(child=Id(), max_length=links.MAX_ENTRIES, required=False)
    filter = EntryFilters(required=False, help_text="In place of `entries`. With neither, the whole bank.")
    waiting = serializers.BooleanField(
        required=False,
        help_text="Only entries with a draft in these languages. The default, unless `entries` is given.",
    )

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if values.keys() >= {"entries", "filter"}:
            raise serializers.ValidationError(_("Give entries or a filter, and not both."))
        return {"waiting": "entries" not in values} | values


class ReviewLinks(BankResource):
    serializer_class = ReviewLinkSerializer
    read_role = write_role = Role.TRANSLATOR

    def rows(self) -> QuerySet[ReviewLink]:
        return links.links_of(self.bank)

    def list(self, request: Request, **_: Any) -> Response:
        """Newest first."""
        return self.page(self.rows(), ReviewLinkSerializer, lambda rows: links.with_states(self.bank, rows))

    @extend_schema(request=NewReviewLink, responses={201: MadeReviewLink})
    def create(self, request: Request, **_: Any) -> Response:
        """Let someone without an account approve, correct or comment on some entries."""
        sent = self.sent(NewReviewLink)
        among = sent.pop("entries", None)
        if (asked := sent.pop("filter", None)) is not None:
            among = search_entries(self.bank, asked.pop("q"), Filters(**asked))
        link, path = links.make_link(self.bank, user=self.user, among=among, **sent)
        vars(link).update(url=full_url(request, path), state=links.OPEN, approved=0, comments=0)
        return self.answer(link, MadeReviewLink, 201)

    def destroy(self, request: Request, **_: Any) -> Response:
        """Revoke it. What was signed through it stays."""
        links.revoke(self.bank, self.get_object(), self.user)
        return Response(status=204)
