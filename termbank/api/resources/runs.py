from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aligner.errors import UserError
from aligner.text.normalize import fold
from termbank.api.base import BankResource
from termbank.api.fields import Id, Language, Number
from termbank.api.resources.jobs import JobSerializer
from termbank.banks.columns import choices
from termbank.banks.models import Bank
from termbank.corpora.models import Corpus
from termbank.glossary.entries import PARTS_OF_SPEECH
from termbank.jobs.models import Job
from termbank.review.drafts import drafts_of
from termbank.review.filled import entries_to_fill
from termbank.review.models import Card, Draft, Proposal
from termbank.review.offers import offers_for
from termbank.review.queue import BEST_FIRST, mentioning
from termbank.runs import services
from termbank.runs.models import Run
from termbank.wording import gettext as _

_CORPUS_LISTS = ("corpora", "general_corpora", "training_corpora")
_DESCRIPTION = ["text", "lemma", "pos", "gender", "frequency", "corpus_idf", "general_idf", "variants", "example"]
_SHOWN_STATES = [choice for choice in Card.State.choices if choice[0] != Card.State.HIDDEN]


class RunSerializer(serializers.ModelSerializer):
    job = JobSerializer()

    class Meta:
        model = Run
        fields = [
            *("id", "name", "kind", "source_language", "target_language", "corpora", "method", "top", "encoder"),
            *("found", "queued", "timings", "job", "created_at"),
        ]


def corpus_ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=Id(), max_length=1000, **options)


class NewRun(serializers.Serializer):
    corpora = corpus_ids(min_length=1)
    source_language = Language(help_text="By default, that of the first corpus.")
    target_language = Language()
    terms = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Translate these instead of finding terms."
    )
    general_corpora = corpus_ids(required=False, help_text="General-language text, to tell terms from common words.")
    training_corpora = corpus_ids(required=False, help_text="Text for a method that learns word vectors.")
    method = serializers.CharField(max_length=40, required=False)
    top = serializers.IntegerField(min_value=1, max_value=services.MAX_TOP, required=False)


class RunFilters(serializers.Serializer):
    state = serializers.ChoiceField(Job.State.choices, source="job__state", required=False)
    corpus = Id(source="corpora", required=False)


def named_corpora(bank: Bank, ids: list[int]) -> list[Corpus]:
    found = bank.corpora.filter(deleted=False).in_bulk(ids)
    if missing := set(ids) - set(found):
        raise UserError(_("This bank has no corpus %(id)s.") % {"id": str(min(missing))})
    return [found[pk] for pk in dict.fromkeys(ids)]


class Runs(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """Runs find terms and propose translations. `job` has the progress."""

    serializer_class = RunSerializer
    filters = RunFilters

    def rows(self) -> QuerySet[Run]:
        return self.bank.runs.select_related("job").prefetch_related("corpora").defer("terms")

    @extend_schema(request=NewRun, responses={202: RunSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Asking again for a run that is under way gives that run."""
        sent = self.sent(NewRun)
        sent |= {name: named_corpora(self.bank, sent[name]) for name in _CORPUS_LISTS if name in sent}
        return self.answer(services.start_run(bank=self.bank, user=self.user, **sent), status=202)

    def destroy(self, request: Request, **_: Any) -> Response:
        """Its untouched proposals go with it. Decisions and entries stay."""
        services.delete_run(self.get_object())
        return Response(status=204)


class TargetSerializer(serializers.ModelSerializer):
    through = serializers.ListField(
        source="languages", child=serializers.CharField(), help_text="The languages of an entry that led to it."
    )

    class Meta:
        model = Proposal
        fields = [*_DESCRIPTION, "confidence", "reasons", "through"]


class LoanSerializer(serializers.Serializer):
    bank = serializers.CharField(source="bank.slug")
    language = serializers.CharField(source="source.language")
    term = serializers.CharField(source="source.text")
    translation = serializers.CharField(source="text")


class DraftSerializer(serializers.ModelSerializer):
    class Meta:
        model = Draft
        fields = ["text", "model", "occurrences", "together"]


class SuggestionSerializer(serializers.Serializer):
    """A target that has no confidence. To accept it, name it in the decision's `targets`."""

    text = serializers.CharField()
    references = LoanSerializer(source="witnesses", many=True, help_text="Those that have the whole term.")
    parts = LoanSerializer(many=True, help_text="What it was pieced together from: its parts, or longer terms.")
    draft = DraftSerializer(allow_null=True, help_text="If a language model wrote it.")


class ProposalSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(_SHOWN_STATES)
    targets = TargetSerializer(source="proposals", many=True)
    suggestions = SuggestionSerializer(many=True, help_text="From the references that you may read, and drafts.")
    drafted_definition = DraftSerializer(allow_null=True)
    entry = serializers.IntegerField(allow_null=True, help_text="The entry that it is to fill.")

    class Meta:
        model = Card
        fields = [
            *("id", "run", "source_language", "target_language", "state", *_DESCRIPTION, "confidence", "targets"),
            *("importance", "acronym", "full_form", "definition", "definition_source"),
            *("suggestions", "drafted_definition", "entry"),
        ]


class ProposalFilters(serializers.Serializer):
    q = serializers.CharField(required=False, help_text="In the source or any target, also as a decision typed it.")
    run = Id(required=False)
    state = serializers.ChoiceField(_SHOWN_STATES, required=False)
    source_language = Language()
    target_language = Language()
    pos = serializers.ChoiceField(choices(PARTS_OF_SPEECH), required=False)
    min_confidence = Number(source="confidence__gte", required=False)
    max_confidence = Number(source="confidence__lte", required=False)
    min_frequency = Id(source="frequency__gte", required=False)

    def validate_q(self, text: str) -> str:
        return fold(text)


def shown_cards(bank: Bank) -> QuerySet[Card]:
    return bank.cards.exclude(state=Card.State.HIDDEN).defer("vector", "signals")


def named_card(bank: Bank, pk: int) -> Card:
    card = shown_cards(bank).prefetch_related("proposals").filter(pk=pk).first()
    if card is None:
        raise UserError(_("This bank has no such proposal. A later run may have replaced it."))
    return card


class Proposals(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """Source terms with their ranked targets, in the review queue's order: by `confidence` times `importance`."""

    serializer_class = ProposalSerializer
    filters = ProposalFilters

    def rows(self) -> QuerySet[Card]:
        targets = Prefetch("proposals", Proposal.objects.defer("evidence", "segments"))
        return shown_cards(self.bank).order_by(*BEST_FIRST).prefetch_related(targets)

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        asked = self.asked(ProposalFilters) if self.action == "list" else {}
        text = asked.pop("q", "")
        return queryset.filter(mentioning(self.bank, text) if text else Q(), **asked)

    def get_serializer(self, *args: Any, **options: Any) -> Any:
        if args:
            self._add_suggestions(args[0] if options.get("many") else args)
        return super().get_serializer(*args, **options)

    def _add_suggestions(self, cards: Sequence[Card]) -> None:
        entries, drafts = entries_to_fill(cards), drafts_of(cards)
        proposals = {card.pk: list(card.proposals.all()) for card in cards}
        offers = offers_for(self.bank, self.user, cards, proposals, entries, drafts[Draft.Kind.TRANSLATION])
        for card in cards:
            vars(card).update(
                suggestions=[offer for offer in offers[card.pk] if offer.loans or offer.parts or offer.draft],
                drafted_definition=drafts[Draft.Kind.DEFINITION].get(card.pk),
                entry=entries[card.pk][0].concept_id if card.pk in entries else None,
            )
