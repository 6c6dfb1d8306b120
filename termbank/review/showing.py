"""All that a card shows, loaded for several cards in a fixed number of queries."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from django.contrib.auth.models import User
from django.db.models import F, Q
from django.utils.formats import number_format

from aligner.messages import COMMA
from termbank.banks.accepting import Pair, foreseen_refusal
from termbank.banks.columns import choices
from termbank.banks.keys import folded
from termbank.banks.models import Term
from termbank.glossary import entries
from termbank.glossary.entries import GENDERS, PARTS_OF_SPEECH, STATUSES
from termbank.glossary.identity import Spellings, same_spelling, same_term, spelled_alike
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first, is_usable, names_concept, rank
from termbank.jobs.models import Job
from termbank.review.drafts import allowed_server, drafts_of, unfinished_jobs
from termbank.review.examples import Example, Finder, Highlighter, load_segments
from termbank.review.filled import entries_to_fill
from termbank.review.models import Action, Card, Comment, Decision, Draft, FoundTerm, Proposal
from termbank.review.offers import Offer, lacks_evidence, offers_for
from termbank.review.queue import Queue
from termbank.review.seeking import searches
from termbank.wording import gettext as _

MAX_TARGETS = 5
_LABELS = dict(choices(PARTS_OF_SPEECH)) | dict(choices(GENDERS))


@dataclass
class Target:
    text: str
    offer: Offer | None = None  # None for a target that a translator typed
    status: str = ""  # in the bank's entry for this source term
    examples: list[Example] = field(default_factory=list)
    proposed: str = ""  # the proposal that it is, or was edited from
    marked: bool = False
    ticked: int = 0  # negative, so that the ticks made on the page come after

    @property
    def proposal(self) -> Proposal | None:
        return self.offer.proposal if self.offer else None

    @property
    def segments(self) -> list[int]:
        holder = self.offer and (self.offer.proposal or self.offer.draft)
        return holder.segments if holder else []

    @property
    def forms(self) -> list[str]:
        return forms(self.proposal) if self.proposal else [self.text]

    @property
    def confidence(self) -> str:
        return f"{self.proposal.confidence:.3f}" if self.proposal and self.proposal.confidence else ""

    @property
    def status_label(self) -> str:
        return _(STATUSES[self.status])


@dataclass
class Opinion:
    """One person's decision on a card."""

    decisions: list[Decision]

    @property
    def first(self) -> Decision:
        return self.decisions[0]

    @property
    def targets(self) -> list[str]:
        return [decision.target for decision in self.decisions if decision.verdict == Action.ACCEPT]


@dataclass
class BankEntry:
    source: Term
    targets: list[Term]
    joins: bool  # it is named by this very term, and not by a related one
    do_not_translate: bool
    definition: str  # in the source's language

    def apart_from(self, opinion: Opinion | None) -> entries.Entry:
        """As a new ruling finds it, which takes the place of this one."""
        own = opinion.targets if opinion else []
        kept = [row for row in self.targets if not (is_usable(row) and any(same_spelling(row.text, t) for t in own))]
        terms = [
            entries.Term(row.language, row.text, row.status, case_sensitive=row.case_sensitive)
            for row in (self.source, *kept)
        ]
        lifted = opinion is not None and opinion.first.verdict == Action.DO_NOT_TRANSLATE
        return entries.Entry(terms, do_not_translate=self.do_not_translate and not lifted)


@dataclass
class ShownCard:
    row: Card
    targets: list[Target]
    comments: list[Comment]
    opinions: list[Opinion]
    in_bank: list[BankEntry]
    examples: list[Example] = field(default_factory=list)  # for a card without targets
    search: str = ""  # how a worker's search for its targets stands
    fills: Sequence[Term] = ()  # the terms of the entry that it is for
    drafted_definition: Draft | None = None
    drafting: Job | None = None  # unless it is done
    may_draft: bool = False

    @property
    def awaits(self) -> str:
        """The page asks for the card again while this says "looking" or "no-worker"."""
        return "looking" if self.drafting and self.drafting.active else self.search

    @property
    def lacks_evidence(self) -> bool:
        return lacks_evidence([target.offer for target in self.targets if target.offer])

    @property
    def standing(self) -> Opinion | None:
        return _standing(self.opinions)

    @property
    def source(self) -> str:
        return _source(self.row, self.opinions)

    @property
    def definition(self) -> str:
        """The one that came with the decision in force."""
        return next(
            (one.first.definition for one in self.opinions if one.first.definition and not one.first.disputed), ""
        )

    @property
    def offered_definition(self) -> str:
        if any(entry.definition for entry in self.entries):
            return ""
        return self.drafted_definition.text if self.drafted_definition else self.row.definition

    @property
    def sole_decider(self) -> int | None:
        people = {opinion.first.user_id for opinion in self.opinions if not opinion.first.disputed}
        return people.pop() if len(people) == 1 else None

    @cached_property
    def objections(self) -> str:
        """What the bank would refuse, and why, as JSON. The page asks before it sends such a step."""
        held = [entry.apart_from(self.standing) for entry in self.entries]
        if not held:
            return ""
        source = entries.Term(self.row.source_language, self.source)

        def refusal(text: str, *, do_not_translate: bool = False) -> str:
            target = entries.Term(self.row.target_language, text)
            return foreseen_refusal(Pair(source, [target], do_not_translate=do_not_translate), held)

        known = [term.text for entry in held for term in entry.terms[1:]] + [target.text for target in self.targets]
        objections = {
            "untranslated": refusal(self.source, do_not_translate=True),
            "targets": [[text, refusal(text)] for text in dict.fromkeys(known)],
            "other": refusal(""),
        }
        return json.dumps(objections, ensure_ascii=False)

    @property
    def entries(self) -> list[BankEntry]:
        return [entry for entry in self.in_bank if entry.joins]

    @property
    def related(self) -> list[BankEntry]:
        return [entry for entry in self.in_bank if not entry.joins]

    @property
    def seen(self) -> int:
        return max((decision.pk for opinion in self.opinions for decision in opinion.decisions), default=0)

    @property
    def grammar(self) -> str:
        return grammar(self.row)

    @property
    def idfs(self) -> str:
        values = {_("corpus IDF"): self.row.corpus_idf, _("general IDF"): self.row.general_idf}
        return " · ".join(
            f"{label} {number_format(round(value, 1), 1)}" for label, value in values.items() if value is not None
        )

    @property
    def variants(self) -> list[tuple[str, int]]:
        own = self.row.text.casefold()
        forms = [(form, count) for form, count in self.row.variants.items() if form.casefold() != own]
        return sorted(forms, key=lambda pair: -pair[1])[:6]

    @property
    def has_examples(self) -> bool:
        return bool(self.examples or any(target.examples for target in self.targets if target.marked))


def _standing(opinions: Sequence[Opinion]) -> Opinion | None:
    return next((opinion for opinion in opinions if not opinion.first.disputed), None)


def _source(row: Card, opinions: Sequence[Opinion]) -> str:
    standing = _standing(opinions)
    return standing.first.source if standing else row.text


def grammar(term: FoundTerm) -> str:
    return str(COMMA).join(str(_LABELS.get(value, value)).lower() for value in (term.pos, term.gender) if value)


def forms(term: FoundTerm) -> list[str]:
    """Acronyms and other spellings are highlighted too."""
    return [term.text, *sorted(term.variants, key=lambda form: -term.variants[form])[:8]]


def load_cards(queue: Queue, reader: User, ids: Sequence[int]) -> list[ShownCard]:
    if not ids:
        return []
    rows = Card.objects.defer("vector", "signals").in_bulk(ids)
    proposals, comments, decisions = defaultdict(list), defaultdict(list), defaultdict(list)
    for proposal in Proposal.objects.filter(card_id__in=ids).defer("evidence"):
        proposals[proposal.card_id].append(proposal)
    for comment in Comment.objects.filter(card_id__in=ids):
        comments[comment.card_id].append(comment)
    if decided := [pk for pk, row in rows.items() if row.state != Card.State.PENDING]:
        for decision in Decision.objects.filter(card_id__in=decided, withdrawn_by=None).order_by("pk"):
            decisions[decision.card_id].append(decision)
    said = {
        pk: [Opinion(list(group)) for _batch, group in groupby(decisions[pk], key=lambda one: one.batch_id)]
        for pk in rows
    }
    filled, drafts = entries_to_fill(rows.values()), drafts_of(list(rows.values()))
    held = _entries_by_card(queue, {row: _source(row, said[pk]) for pk, row in rows.items()}, filled)
    best = {pk: some[:MAX_TARGETS] for pk, some in proposals.items()}
    offers = offers_for(queue.bank, reader, list(rows.values()), best, filled, drafts[Draft.Kind.TRANSLATION])
    may_draft = bool(allowed_server(queue.bank))
    drafting = unfinished_jobs(queue.bank, ids) if may_draft else {}
    cards = []
    for row in (rows[pk] for pk in ids if pk in rows):
        opinions = said[row.pk]
        targets = _targets(offers[row.pk], opinions, held[row.pk])
        cards.append(ShownCard(row, targets, comments[row.pk], opinions, held[row.pk]))
    found = searches(queue, [card.row.pk for card in cards if not proposals[card.row.pk] and not card.opinions])
    for card in cards:
        pk = card.row.pk
        card.search, card.fills = found.get(pk, ""), filled.get(pk, ())
        card.may_draft, card.drafting = may_draft, drafting.get(pk)
        card.drafted_definition = drafts[Draft.Kind.DEFINITION].get(pk)
    _add_examples(queue, cards)
    return cards


def _entries_by_card(queue: Queue, cards: dict[Card, str], filled: dict[int, list[Term]]) -> dict[int, list[BankEntry]]:
    """Each card comes with its source term, which a decision may have corrected."""
    keys, texts = {card.key for card in cards}, {folded(text) for text in cards.values()}
    alike = Term.objects.filter(Q(key__in=keys, bank=queue.bank) | Q(folded__in=texts, bank=queue.bank))
    rows = Term.objects.filter(concept__in=alike.values("concept")).order_by("pk")
    found: defaultdict[int, list[BankEntry]] = defaultdict(list)
    holders, terms, about = [], defaultdict(list), {}
    for term in rows.annotate(untranslated=F("concept__do_not_translate"), sections=F("concept__sections")):
        if same_language(term.language, queue.source) and (term.key in keys or term.folded in texts):
            holders.append(term)
        about[term.concept_id] = term.untranslated, term.sections.get(queue.source, {}).get("definition", "")
        if same_language(term.language, queue.target):
            terms[term.concept_id].append(term)
    for card, text in cards.items():
        source = entries.Term(queue.source, text)
        for holder in sorted(holders, key=lambda term: (rank(term), term.concept_id)):
            if holder.key == card.key or spelled_alike(holder, source):
                joins = same_term(holder, source) and names_concept(holder)
                if card.pk in filled:
                    joins = holder == filled[card.pk][0]
                found[card.pk].append(
                    BankEntry(
                        holder, best_first(terms[holder.concept_id]), joins, *about.get(holder.concept_id, (False, ""))
                    )
                )
    return found


def _targets(offers: list[Offer], opinions: list[Opinion], in_bank: list[BankEntry]) -> list[Target]:
    # A decision records what was proposed, and the whole team reads it. So no other offer counts as proposed.
    targets = {offer.text: Target(offer.text, offer, proposed=offer.text if offer.proposal else "") for offer in offers}
    for opinion in opinions:
        for decision in opinion.decisions if opinion.targets else ():
            targets.setdefault(decision.target, Target(decision.target, proposed=decision.proposed_target))
    standing = _standing(opinions)
    accepted = standing.targets if standing else []
    for text in (accepted or list(targets))[:1]:
        targets[text].marked = True
    for place, text in enumerate(accepted if len(accepted) > 1 else (), -len(accepted)):
        targets[text].ticked = place
    held = Spellings((term.text, term.status) for entry in in_bank if entry.joins for term in entry.targets)
    for target in targets.values():
        target.status = next(held.find(target.text), "")
    return list(targets.values())


def _add_examples(queue: Queue, cards: list[ShownCard]) -> None:
    """Three sentences for the marked target, which most decisions are about, and fewer for the others."""

    def wanted(card: ShownCard, place: int) -> tuple[list[int], list[int]]:
        target = card.targets[place] if card.targets else Target("", marked=True)
        count = 3 if target.marked else max(3 - place, 1)
        return card.row.segments[:count], target.segments[:count]

    places = [(card, place) for card in cards for place in range(len(card.targets) or 1)]
    segments = load_segments(queue, {pk for card, place in places for ids in wanted(card, place) for pk in ids})
    finders = {card.row.pk: Finder(forms(card.row), queue.source) for card in cards}
    for card, place in places:
        sources, targets = ([segments[pk] for pk in ids if pk in segments] for ids in wanted(card, place))
        highlighter = Highlighter(
            finders[card.row.pk], Finder(card.targets[place].forms if card.targets else [], queue.target)
        )
        examples = highlighter.side_by_side(sources, targets)
        if card.targets:
            card.targets[place].examples = examples
        else:
            card.examples = examples
