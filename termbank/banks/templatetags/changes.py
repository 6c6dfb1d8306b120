from django import template

from termbank.banks.differences import Difference, differences, label, shown
from termbank.banks.models import WRITING, Change
from termbank.glossary.approval import drafted
from termbank.glossary.joining import BOTH, KEPT, Question
from termbank.glossary.merging import PREFERRED
from termbank.glossary.snapshots import entry_of
from termbank.wording import gettext as _

register = template.Library()


@register.filter
def lines(change: Change) -> list[Difference]:
    return differences(change.before, change.after, change.linked)


@register.filter
def drafts(change: Change) -> bool:
    return change.action in WRITING and bool(drafted(entry_of(change.before), entry_of(change.after)))


@register.filter
def topic(question: Question) -> str:
    clash = question.clash
    return _("Preferred term") if clash.name == PREFERRED else label(clash.owner, clash.name)


@register.simple_tag
def outcome(question: Question, answer: str) -> str:
    """What the merged entry would hold."""
    clash = question.clash
    if answer == BOTH:
        return question.both or _("This entry's, with the other's noted beside it")
    value = clash.theirs if answer == KEPT else clash.mine
    return value if clash.name == PREFERRED else shown(clash.owner, clash.name, value)
