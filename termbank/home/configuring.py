"""Changing a bank's settings, with all that hangs on its languages, in whichever app."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import F, Q
from django.db.models.deletion import get_candidate_relations_to_delete

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.approval.policy import relabel_approval
from termbank.banks.domains import list_domains
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.banks.relabelling import follow_languages
from termbank.banks.services import parse_languages
from termbank.corpora.models import Corpus, Document
from termbank.database import in_bulk
from termbank.glossary.languages import closest, same_language
from termbank.home.jobs import RELABEL, unfinished
from termbank.jobs.services import enqueue
from termbank.review.models import Card
from termbank.tools.models import Key
from termbank.wording import gettext as _

SETTINGS = ("name", "domain", "languages", "guidelines")
AT_ONCE = 2000  # steps of history. A larger bank's entries are left to a job
_SIDES = ("source_language", "target_language")


class ClashError(UserError):
    def __init__(self, theirs: dict[str, Any]) -> None:
        super().__init__(_("Someone else has changed the same setting. Nothing of yours is saved yet."))
        self.theirs = theirs


def settings_of(bank: Bank) -> dict[str, Any]:
    return {name: getattr(bank, name) for name in SETTINGS}


@in_bulk()
def change_settings(bank: Bank, wanted: Mapping[str, Any], *, opened: Mapping[str, Any] = {}) -> None:
    """Save what differs from the settings as they were `opened`. The slug stays, so that links keep working."""
    mine = {name: parse_languages(value) if name == "languages" else value for name, value in wanted.items()}
    mine = {name: value for name, value in mine.items() if value != opened.get(name)}
    with locked(bank):
        bank.refresh_from_db()
        now = settings_of(bank)
        mine = {name: value for name, value in mine.items() if value != now[name]}
        if theirs := {name: now[name] for name in mine if opened.get(name, now[name]) != now[name]}:
            raise ClashError(theirs)
        if "languages" in mine:
            _change_languages(bank, mine["languages"])
        if mine:
            Bank.objects.filter(pk=bank.pk).update(**mine, revision=F("revision") + 1)
            bank.refresh_from_db()
            list_domains(bank, [bank.domain])


def _change_languages(bank: Bank, languages: list[str]) -> None:
    gone = [code for code in bank.languages if code not in languages]
    added = [code for code in languages if code not in bank.languages]
    codes, awaited = {}, {}
    for old in gone:
        if new := next((code for code in added if same_language(old, code)), None):
            added.remove(new)
            codes[old] = new
        elif uses := _uses(bank, old):
            raise UserError(
                _("%(language)s cannot be removed while the bank has these in it: %(uses)s.")
                % {"language": language_name(old), "uses": uses}
            )
    if added and not bank.target_language:  # what was found and decided with no target now has one
        awaited = {"": added[0]}
    if (gone or awaited) and bank.jobs.active().exists():
        raise UserError(_("A job is at work in this bank. Change its languages when it has finished."))
    if unfinished(bank, RELABEL):
        raise UserError(_("The last change of languages has not reached every entry. The overview shows its job."))
    if codes:
        relabel_approval(bank, codes)
    for old, new in (codes | awaited).items():
        _relabel_rows(bank, old, new)
    if codes or languages[0] != bank.source_language:
        bank.languages = languages
        if bank.changes.count() > AT_ONCE:
            enqueue(RELABEL, bank, None, {"codes": codes})
        else:
            follow_languages(bank, codes)


def _uses(bank: Bank, code: str) -> list[str]:
    present = bank.terms.in_language(code).order_by().values_list("language", flat=True).distinct()
    either = Q(source_language=code) | Q(target_language=code)
    uses = {
        _("terms"): any(closest(language, bank.languages) == code for language in present),
        _("cards to review"): bank.cards.filter(either, state__in=[Card.State.PENDING, Card.State.FLAGGED]).exists(),
        _("corpora"): bank.corpora.kept().filter(either).exists(),
        _("glossary addresses and links"): bank.keys.filter(either).exclude(purpose=Key.Purpose.CHECKING).exists(),
    }
    return [name for name, used in uses.items() if used]


def _relabel_rows(bank: Bank, old: str, new: str) -> None:
    """Every table of a bank that has a direction: corpora, runs, cards, decisions, rulings, and any to come."""
    relations: Iterable[Any] = get_candidate_relations_to_delete(Bank._meta)  # type: ignore[arg-type]
    for relation in relations:
        model = relation.related_model
        if not old and model is Corpus:  # source text has no target, and serves any
            continue
        rows = model._base_manager.filter(**{relation.field.name: bank})
        for side in {field.name for field in model._meta.fields}.intersection(_SIDES):
            rows.filter(**{side: old}).update(**{side: new})
    if old:
        Document.objects.filter(corpus__bank=bank, language=old).update(language=new)
