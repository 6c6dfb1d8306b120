"""The worker's side of drafts: what is sent, what is taken for an answer, and what the corpora say of it."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from threading import Semaphore

import regex
from django.contrib.auth.models import User

from aligner.errors import UserError
from aligner.messages import language_name
from aligner.text.matcher import Matcher
from aligner.text.normalize import clean
from termbank.banks.locking import locked
from termbank.banks.search import written_in
from termbank.corpora.concordance import MAX_PAGE, concordance
from termbank.database import batches
from termbank.formats.identify import best_language
from termbank.glossary.languages import english_name, same_language
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor, Postponed
from termbank.jobs.registry import SLOTS
from termbank.review.drafts import CARDS_AT_ONCE, require_server
from termbank.review.filled import entries_to_fill
from termbank.review.language_model import NonsenseError, Server
from termbank.review.models import Card, Draft
from termbank.review.offers import LIKELY, lacks_evidence, load_offers
from termbank.review.queue import BEST_FIRST, Queue
from termbank.wording import gettext as _

# The page on which an admin turns drafts on lists what is sent. Change the two together.
SENTENCES = 5
LONGEST_SENTENCE = 400
_GIVE_UP_AFTER = 10  # useless answers in a row
_MOST_WORDS = {Draft.Kind.TRANSLATION.value: 12, Draft.Kind.DEFINITION.value: 120}
_MOST_TOKENS = {Draft.Kind.TRANSLATION.value: 60, Draft.Kind.DEFINITION.value: 250}
_INSTRUCTIONS = {
    Draft.Kind.TRANSLATION.value: 'Translate the {source} term "{term}" into {target}. '
    "Answer with the {target} term alone, in its dictionary form.",
    Draft.Kind.DEFINITION.value: 'Define the term "{term}" in one sentence of {source}. Answer with that alone.',
}
_WRAPPING = " \"'«»“”„*`"
# However slow the server, a worker keeps a slot for other jobs, and one for a draft that someone waits for.
_any_turn, _long_turn = Semaphore(SLOTS["short"] - 1), Semaphore(1)


def make_drafts(job: Job, monitor: JobMonitor) -> dict[str, int]:
    with ExitStack() as held:
        for turn in (_any_turn,) if job.payload["card"] else (_long_turn, _any_turn):
            if not turn.acquire(blocking=False):
                raise Postponed
            held.callback(turn.release)
        return _make_drafts(job, monitor)


def _make_drafts(job: Job, monitor: JobMonitor) -> dict[str, int]:
    """Each draft is saved as it comes, so a failure loses none."""
    queue, kind = Queue(job.bank, job.payload["source"], job.payload["target"]), job.payload["kind"]
    if pk := job.payload["card"]:
        cards = list(job.bank.cards.filter(pk=pk))
    else:
        cards = list(islice(_without_evidence(queue, job.user), CARDS_AT_ONCE))
    made, useless = 0, list[NonsenseError]()
    for number, card in enumerate(cards):
        monitor.progress(_("Asking the language model"), number / len(cards))
        server = require_server(job.bank)  # for each request, since an admin may have turned it off meanwhile
        about = queue.fields | {"source": card.text, "fills": card.fills, "kind": kind}
        draft, earlier = Draft(**about, model=server.model), Draft.objects.filter(**about)
        try:
            _write(draft, Queue.of(card, job.bank), card, server)
            made, useless = made + 1, []
        except NonsenseError as error:
            useless.append(error)
        with locked(job.bank):
            monitor.confirm()
            if draft.text or not earlier.exclude(text="").exists():
                earlier.delete()
                draft.save()
        if len(useless) == _GIVE_UP_AFTER:
            raise useless[-1]
    if useless and not made:
        raise useless[-1]
    return {"drafts": made, "useless": len(cards) - made}


def _without_evidence(queue: Queue, user: User | None) -> Iterator[Card]:
    """Nor those on which this model has failed, for it would say the same again and never reach the rest."""
    asked = Draft.objects.filter(**queue.fields, kind=Draft.Kind.TRANSLATION, model=require_server(queue.bank).model)
    failed = set(asked.filter(text="").values_list("source", "fills"))
    doubtful = queue.cards(Card.State.PENDING).filter(confidence__lt=LIKELY).order_by(*BEST_FIRST)
    for ids in batches(list(doubtful.values_list("pk", flat=True)), CARDS_AT_ONCE):
        cards = [card for card in doubtful.filter(pk__in=ids) if (card.text, card.fills) not in failed]
        offers = load_offers(queue.bank, user, cards)
        for card in cards:
            if lacks_evidence(offers[card.pk]) and not any(offer.draft for offer in offers[card.pk]):
                yield card


def _write(draft: Draft, queue: Queue, card: Card, server: Server) -> None:
    context = _context(queue, card, kind := draft.kind)
    names = {"source": english_name(queue.source), "target": english_name(queue.target), "term": card.text}
    answer = server.ask("\n".join([*context, "", _INSTRUCTIONS[kind].format(**names)]).strip(), _MOST_TOKENS[kind])
    draft.text = _usable(answer, card.text, kind, queue.target if kind == Draft.Kind.TRANSLATION else queue.source)
    if kind == Draft.Kind.TRANSLATION:
        page = concordance(queue.bank, draft.text, queue.target, queue.source, limit=MAX_PAGE)
        source = Matcher([card.text], queue.source)
        together = [hit.segment_id for hit in page.hits if source.find(hit.other_text)]
        draft.occurrences, draft.together = page.total, len(together)
        draft.segments = (together or [hit.segment_id for hit in page.hits])[:3]


def _context(queue: Queue, card: Card, kind: str) -> list[str]:
    """With the term, all of the bank that leaves it. Nothing of a reference does."""
    hits = concordance(queue.bank, card.text, queue.source, limit=SENTENCES).hits
    if kind == Draft.Kind.DEFINITION and not hits:
        raise UserError(_("The corpora have no sentence with this term to draft a definition from."))
    lines = [f"Subject: {queue.bank.domain}"] if queue.bank.domain else []
    for hit in hits:
        start = max(hit.spans[0][0] - LONGEST_SENTENCE // 2, 0) if hit.spans else 0
        lines.append(f"Sentence: {hit.text[start : start + LONGEST_SENTENCE]}")
    others = entries_to_fill([card]).get(card.pk, [])[1:]
    lines += [f"The same in {english_name(term.language)}: {term.text}" for term in others]
    return lines


def _usable(answer: str, term: str, kind: str, language: str) -> str:
    is_term = kind == Draft.Kind.TRANSLATION
    text = clean(regex.sub(r"\p{Cc}", " ", answer)).strip(_WRAPPING + "." if is_term else " *`")
    if not regex.search(r"\p{L}", text):
        raise NonsenseError(_("The language model's answer was empty."))
    most = _MOST_WORDS[kind]
    if is_term and not term.isupper():  # only an acronym has a translation many times its length
        most = min(most, max(6, len(term.encode()) // 2))
    if len(text.split()) > most or len(text) > 15 * most or (is_term and "\n" in answer):
        raise NonsenseError(_("The language model's answer was too long to be what was asked for."))
    if is_term and regex.search(rf'\w ["“«] ?{regex.escape(term)} ?["”»]', text, regex.IGNORECASE):
        raise NonsenseError(_("The language model talked about the term, and did not translate it."))
    # Small models answer in the language of the question.
    in_english = not is_term and not same_language(language, "en") and _is_english(text, term, language)
    if in_english or not written_in(text, [language]):
        raise NonsenseError(
            _("The language model's answer was not in %(language)s.") % {"language": language_name(language)}
        )
    return text


def _is_english(text: str, term: str, otherwise: str) -> bool:
    return best_language(text.lower().replace(term.lower(), " "), [otherwise, "en"]) == "en"
