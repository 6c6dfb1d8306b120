"""Comments, requests for a term and suggested changes, and which of them wait for whom."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from aligner.errors import UserError
from termbank.approval.lineage import families, survivors
from termbank.approval.models import MAX_NOTE_LENGTH, OPEN, Note, Reading
from termbank.approval.policy import require_own
from termbank.approval.reviewers import Reviewer
from termbank.banks import editing
from termbank.banks.editing import ConflictError
from termbank.banks.locking import locked
from termbank.banks.models import Bank, Concept
from termbank.banks.store import checked, open_entries
from termbank.glossary.entries import Approval
from termbank.glossary.fields import clean_prose
from termbank.wording import gettext as _

MAX_THROUGH_A_LINK = 2000


def standing(bank: Bank) -> QuerySet[Note]:
    """Oldest first, without the rejections that were undone."""
    rows = bank.notes.exclude(kind=Note.Kind.REJECTION, change__undone=True).select_related("change")
    return rows.defer("change__before", "change__after", "change__vouched").order_by("pk")


def notes_on(reviewer: Reviewer, homes: Mapping[int, int]) -> Mapping[int, list[Note]]:
    """Those of these `families`, by entry. A guest sees only what was written through the link."""
    found = defaultdict(list)
    rows = standing(reviewer.bank).filter(concept__in=list(homes))
    for note in rows.filter(link=reviewer.link) if reviewer.link else rows:
        found[homes[note.concept_id or 0]].append(note)
    return found


def placed(notes: Iterable[Note]) -> list[Note]:
    """Sets each note's `entry`: the one that it was written on, or the one that this was merged into."""
    notes = list(notes)
    homes = survivors({note.concept_id for note in notes if note.concept_id})
    for note in notes:
        note.entry = homes.get(note.concept_id or 0)
    return notes


def _add(reviewer: Reviewer, kind: str, text: str, uid: uuid.UUID | None, **more: Any) -> Note:
    text = clean_prose(text)
    if not (text or more.get("wording")):
        raise UserError(_("Write something first."))
    if len(text) > MAX_NOTE_LENGTH:
        raise UserError(_("A comment can have at most %(count)s characters.") % {"count": MAX_NOTE_LENGTH})
    values = {"bank": reviewer.bank, "kind": kind, "text": text, "username": reviewer.signer.name, **more}
    with locked(reviewer.bank):
        if reviewer.link and reviewer.link.notes.count() >= MAX_THROUGH_A_LINK:
            raise UserError(_("This link can take no more comments. Ask its sender for a new one."))
        if uid and Note.objects.filter(uid=uid).exists():
            if sent := Note.objects.filter(uid=uid, **values).first():
                return sent
            raise ConflictError(_("Another note has this uid; make up a new one."))
        return Note.objects.create(author=reviewer.user, link=reviewer.link, uid=uid, **values)


def _live_entry(reviewer: Reviewer, pk: int) -> Concept:
    """A page may have been open while its entry was merged into another."""
    concept = Concept.objects.filter(pk__in=survivors(reviewer.own_entries([pk])).values()).first()
    if concept is None:
        raise ConflictError(_("This entry has been deleted."))
    if not reviewer.own_entries([concept.pk]):
        raise ConflictError(_("This entry has been merged into one that this link does not hold."))
    concept.bank = reviewer.bank
    return concept


def comment(reviewer: Reviewer, entry: int, text: str, *, uid: uuid.UUID | None = None) -> Note:
    """To reply is to have read what was said before."""
    concept = _live_entry(reviewer, entry)
    note = _add(reviewer, Note.Kind.COMMENT, text, uid, concept=concept)
    if reviewer.user:
        earlier = Note.objects.filter(kind=Note.Kind.COMMENT, concept__in=list(families([concept.pk])), pk__lt=note.pk)
        mark_read(earlier, reviewer.user)
    return note


def request_term(
    reviewer: Reviewer, *, language: str, wording: str, text: str = "", uid: uuid.UUID | None = None
) -> Note:
    require_own(reviewer.bank, [language])
    return _add(reviewer, Note.Kind.REQUEST, text, uid, language=language, wording=checked(wording))


def suggest(
    reviewer: Reviewer,
    entry: int,
    *,
    term: int | None = None,
    language: str = "",
    wording: str = "",
    text: str = "",
    uid: uuid.UUID | None = None,
) -> Note:
    """A `wording` in place of a `term`, or as a new term in a `language`; or anything else, in words."""
    concept = _live_entry(reviewer, entry)
    about: dict[str, Any] = {"wording": wording and checked(wording), "language": language}
    if term:
        old = concept.terms.filter(pk=term).first()
        if old is None:
            raise ConflictError(_("That term is no longer in this entry."))
        about |= {"term": term, "replaces": old.text, "language": old.language}
    elif language:
        require_own(reviewer.bank, [language])
    elif wording:
        raise UserError(_("Say which term it replaces, or which language it is in."))
    return _add(reviewer, Note.Kind.SUGGESTION, text, uid, concept=concept, **about)


def _reopened(note: Note) -> Note:
    """As it is now. Call it when `locked`."""
    now = Note.objects.filter(pk=note.pk).select_related("change").first()
    if now is None or not now.is_open:
        raise ConflictError(_("This is no longer open: someone has answered or withdrawn it."))
    now.change = None
    return now


def _close(note: Note, state: str, user: User, answer: str) -> Note:
    note.state, note.answer, note.answered_by = state, clean_prose(answer), user.username
    note.save()
    note.readings.all().delete()
    return note


def take_up(
    reviewer: Reviewer, note: Note, *, terms: Mapping[str, str] = {}, entry: int | None = None, answer: str = ""
) -> Note:
    """A suggested wording is written into its entry. A request gets an `entry` of the bank's, or else a new one.

    `terms` has a text for each language, in place of the note's own or beside it.
    """
    bank, user = reviewer.bank, reviewer.user
    assert user
    with locked(bank):
        note = _reopened(note)
        texts = {language: text for language, text in {note.language: note.wording, **terms}.items() if text.strip()}
        if note.kind == Note.Kind.SUGGESTION:
            if note.language in texts:
                _apply(_live_entry(reviewer, note.concept_id or 0), note, texts[note.language], user)
        elif entry:
            note.concept = _live_entry(reviewer, entry)
        else:
            rows = [{"language": language, "text": text} for language, text in texts.items()]
            note.concept = editing.add_entry(bank=bank, user=user, fields={"domain": bank.domain}, terms=rows)
            note.change = note.concept.changes.get()
        return _close(note, Note.State.TAKEN, user, answer)


def _apply(concept: Concept, note: Note, text: str, user: User) -> None:
    present = open_entries(concept.bank, [concept.pk])[concept.pk].entry.terms
    rows: list[dict[str, Any]] = [{"id": term.id} for term in present]
    if note.term:
        places = [at for at, term in enumerate(present) if note.term == term.id or str(note.term) in term.joined]
        if not places or present[places[0]].text not in (note.replaces, text):
            raise ConflictError(
                _("“%(term)s” has changed since this was suggested. Edit the entry, or decline the suggestion.")
                % {"term": note.replaces}
            )
        rows[places[0]]["text"] = text
    else:
        rows.append({"language": note.language, "text": text, "approval": Approval.APPROVED.value})
    editing.edit_entry(concept, user=user, version=concept.version, fields={}, terms=rows)
    note.change = concept.changes.filter(version__gt=concept.version).first()


def decline(bank: Bank, note: Note, *, user: User, answer: str) -> Note:
    if not answer.strip():
        raise UserError(_("Say why, so that whoever asked knows."))
    with locked(bank):
        return _close(_reopened(note), Note.State.DECLINED, user, answer)


def reopen(note: Note) -> None:
    """What taking it up wrote stays in the entry, whose history can undo it."""
    asks = Note.objects.filter(pk=note.pk, kind__in=(Note.Kind.REQUEST, Note.Kind.SUGGESTION))
    asks.update(state="", answer="", answered_by="", change=None)


def withdraw(bank: Bank, note: Note, user: User) -> None:
    if note.kind == Note.Kind.REJECTION or not (bank.can_manage or note.author_id == user.pk):
        raise UserError(_("Only its author or an admin can delete a comment, a request or a suggestion."))
    note.delete()


def waiting_for(reviewer: Reviewer) -> QuerySet[Note]:
    """Newest first. Requests and suggestions wait for every translator until one answers; the rest until read."""
    bank, user = reviewer.bank, reviewer.user
    comments = Q(kind=Note.Kind.COMMENT) & ~Q(author=user)
    if joined := bank.memberships.filter(user=user).values_list("created_at", flat=True).first():
        comments &= Q(created_at__gte=joined)
    if not (bank.can_edit or reviewer.languages):
        own = bank.notes.filter(author=user, concept__isnull=False).values_list("concept", flat=True)
        comments &= Q(concept__in=list(families(set(survivors(set(own)).values()))))
    answers = Q(author=user) & ~Q(state="") & ~OPEN & ~Q(answered_by=reviewer.signer.name)
    news = comments | answers | (Q(drafter=user) & ~Q(author=user))
    unread = news & ~Exists(Reading.objects.filter(note=OuterRef("pk"), user=user))
    return standing(bank).filter(unread | OPEN if bank.can_edit else unread).order_by("-pk")


def mark_read(notes: QuerySet[Note], user: User) -> None:
    readings = [Reading(note_id=pk, user=user) for pk in notes.values_list("pk", flat=True)]
    Reading.objects.bulk_create(readings, batch_size=2000, ignore_conflicts=True)
