"""The pictures that come with a glossary in a ZIP."""

from collections.abc import Sequence

from aligner.errors import UserError
from aligner.monitor import Monitor
from termbank.banks.models import Bank
from termbank.banks.pictures import keep_image
from termbank.formats.bundles import attachments
from termbank.formats.files import InputFile
from termbank.formats.images import check_image
from termbank.glossary.entries import Entry
from termbank.wording import gettext as _

_SHOWN = 10


def take_pictures(
    bank: Bank, zipped: InputFile, entries: Sequence[Entry], monitor: Monitor, *, keep: bool
) -> list[str]:
    """Give the entries the bank's addresses for the pictures in the ZIP, and say what became of those."""
    wanted = dict.fromkeys(address for entry in entries for address in entry.pictures)
    addresses, refusals = {}, []
    with attachments(zipped) as find:
        for number, address in enumerate(wanted):
            monitor.progress(_("Checking the pictures"), number / len(wanted))
            try:
                if file := find(address):
                    addresses[address] = (image := check_image(file)).address
                    if keep:
                        keep_image(bank, image)
            except UserError as error:
                refusals.append(_("%(problem)s Only its name is kept.") % {"problem": error.message})
    for entry in entries:
        entry.pictures = {addresses.get(address, address): caption for address, caption in entry.pictures.items()}
    counts = {"found": len(addresses), "named": len(wanted)}
    return (
        [_("The ZIP holds %(found)s of the %(named)s pictures that it names.") % counts, *refusals[:_SHOWN]]
        if wanted
        else []
    )
