"""The pictures that come with a glossary in a ZIP."""

from collections.abc import Sequence

from aligner.messages import say
from aligner.monitor import Monitor
from termbank.banks.models import Bank
from termbank.banks.pictures import keep_image
from termbank.formats.files import InputFile
from termbank.formats.images import pictures_in, readdress
from termbank.glossary.entries import Entry
from termbank.wording import gettext as _

_SHOWN = 10


def take_pictures(
    bank: Bank, zipped: InputFile, entries: Sequence[Entry], monitor: Monitor, *, keep: bool
) -> list[str]:
    """Give the entries the bank's addresses for the pictures in the ZIP, and say what became of those."""
    wanted = dict.fromkeys(address for entry in entries for address in entry.pictures)
    addresses: dict[str, str] = {}
    problems: list[str] = []
    for address, image in pictures_in(zipped, entries, refused=problems.append):
        monitor.progress(_("Checking the pictures"), len(addresses) / len(wanted))
        addresses[address] = image.address
        if keep:
            keep_image(bank, image)
    readdress(entries, addresses)
    refusals = [_("%(problem)s Only its name is kept.") % {"problem": problem} for problem in problems]
    held = say(
        "The ZIP holds %(found)s of the %(count)s picture that it names.",
        "The ZIP holds %(found)s of the %(count)s pictures that it names.",
        found=len(addresses),
        count=len(wanted),
    )
    return [held, *refusals[:_SHOWN]] if wanted else []
