"""What people do to a bank, through the services that the pages and the API call."""

import io
import uuid
from dataclasses import replace

from django.core.files.base import ContentFile
from PIL import Image

from termbank.banks import editing
from termbank.banks.locking import locked
from termbank.banks.rows import read_entries
from termbank.banks.undo import undo_step
from termbank.exports.exporting import write_export
from termbank.exports.scope import Scope
from termbank.glossaries import importing
from termbank.glossary.snapshots import snapshot_of
from termbank.jobs.runner import execute
from termbank.review import deciding
from termbank.review.answers import Answer, Choice
from termbank.review.models import Card, Proposal
from termbank.review.queue import Queue


def state(bank):
    """Every entry with all its fields and ids."""
    return {entry.id: snapshot_of(entry) for _, entry in read_entries(bank.terms.all())}


def finish(job):
    execute(job.pk)
    job.refresh_from_db()
    assert job.state == "done", job.error


def picture(colour="red", size=(4, 3), format="PNG", name="photo.png"):
    out = io.BytesIO()
    Image.new("RGB", size, colour).save(out, format)
    return ContentFile(out.getvalue(), name)


def make_card(bank, source, *targets, languages=("fr", "ar")):
    """As a run leaves it, with grammar that was read from sentences."""
    found = {"pos": "noun", "gender": "masculine", "frequency": 7, "example": "Dans le texte."}
    card = Card.objects.create(
        bank=bank,
        source_language=languages[0],
        target_language=languages[1],
        text=source,
        lemma=source,
        variants={source: 7},
        state="pending",
        **found,
    )
    for rank, text in enumerate(targets):
        Proposal.objects.create(card=card, rank=rank, text=text, lemma=text, variants={text: 7}, **found)
    return card


class Person:
    def __init__(self, bank, user):
        self.bank, self.user = type(bank).objects.get(pk=bank.pk), user
        self.bank.role = type(bank.role)(user.memberships.get(bank=bank).role)

    def _step(self, card, targets, action="accept", **more):
        seen = max(card.decisions.values_list("pk", flat=True), default=0)
        choices = [Choice(text, text) for text in targets]
        return deciding.Step.prepare(action, Answer(card, choices=choices, seen=seen, saw_flag=True, **more))

    def decide(self, card, *targets, **more):
        step = self._step(card, targets, **more)
        with locked(self.bank):
            return deciding.decide(bank=self.bank, user=self.user, token=uuid.uuid4(), step=step)

    def accept_all(self, cards):
        steps = [self._step(card, [card.proposals.first().text]) for card in cards]
        return deciding.decide_many(
            queue=Queue.of(cards[0], self.bank), user=self.user, token=uuid.uuid4(), steps=steps
        )

    def undo(self, batch):
        return deciding.undo(bank=self.bank, user=self.user, token=batch.token).left

    def add(self, *terms, **fields):
        """Each term is a language and a text, and perhaps more of its fields."""
        rows = [{"language": language, "text": text, **dict(*more)} for language, text, *more in terms]
        return editing.add_entry(bank=self.bank, user=self.user, fields=fields, terms=rows)

    def edit(self, concept, changes=None, *new, version=None, overrule=None, **fields):
        """`changes` has, by a term's text, its new values or None to remove it."""
        version = version or self.bank.concepts.get(pk=concept.pk).version
        changes, seen = changes or {}, editing.entry_at(concept, version).terms
        terms = [{"id": term.id, **more} for term in seen if (more := changes.get(term.text, {})) is not None]
        editing.edit_entry(
            concept, user=self.user, version=version, fields=fields, terms=[*terms, *new], overrule=overrule
        )
        return concept.changes.latest("pk")

    def undo_step(self, change):
        return undo_step(change, bank=self.bank, user=self.user)

    def upload(self, content, name="glossary.csv", **options):
        data = content.encode() if isinstance(content, str) else content
        glossary = importing.upload_glossary(bank=self.bank, user=self.user, file=ContentFile(data, name), **options)
        finish(glossary.job)
        glossary.refresh_from_db()
        return glossary

    def bring_in(self, content, name="glossary.csv", conflicts="keep"):
        return self.upload(content, name, apply=True, conflicts=conflicts)

    def undo_import(self, glossary):
        finish(importing.start_undo(glossary, user=self.user))
        glossary.refresh_from_db()
        return glossary.report["left_alone"]

    def export(self, format, drafts=False):
        out = io.BytesIO()
        write_export(replace(Scope.whole(self.bank), drafts=drafts), format, out)
        return out.getvalue()
