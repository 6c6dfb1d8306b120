"""A bank's pictures. An entry names one by its address, and the file stays for as long as the bank and its history."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import IO

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.banks.editing import ConflictError
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank, Concept, Picture
from termbank.banks.store import open_entries, save
from termbank.formats.files import InputFile
from termbank.formats.images import MEDIA_TYPES, CheckedImage, check_image
from termbank.glossary.entries import Entry
from termbank.wording import gettext as _

MAX_PICTURES = 20  # that a person can give one entry
MAX_CAPTION_LENGTH = 500
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


@dataclass
class Shown:
    address: str
    caption: str
    stored: int | None  # the picture's row id, if the bank has the file

    @property
    def is_web_address(self) -> bool:
        return bool(_WEB_ADDRESS.fullmatch(self.address))


def pictures_of(bank: Bank, captions: Mapping[str, str]) -> list[Shown]:
    stored = dict(bank.pictures.filter(address__in=list(captions)).values_list("address", "pk"))
    return [Shown(address, caption, stored.get(address)) for address, caption in captions.items()]


def picture_files(bank: Bank, entries: Iterable[Entry]) -> dict[str, Callable[[], IO[bytes]]]:
    """Those that these entries name and the bank has, by address."""
    named = {address for entry in entries for address in entry.pictures}
    stored = bank.pictures.order_by("address").values_list("address", "file") if named else ()
    return {
        address: partial(default_storage.open, name)
        for address, name in stored
        if address in named and default_storage.exists(name)
    }


def keep_image(bank: Bank, image: CheckedImage) -> None:
    """The same content is kept once."""
    held = bank.pictures.filter(address=image.address).first()
    if held and held.file.storage.exists(held.file.name):
        return
    picture = held or Picture(bank=bank, address=image.address)
    picture.file.save(image.address, ContentFile(image.content), save=False)
    with locked(bank):
        if held or not bank.pictures.filter(address=image.address).exists():
            picture.save()
            return
    picture.file.delete(save=False)  # someone else has just sent it too


def add_picture(concept: Concept, upload: File, *, user: User, caption: str = "") -> None:
    image = check_image(InputFile(clean(upload.name or "")[-100:], upload.size, partial(nullcontext, upload)))  # type: ignore[arg-type]
    if len(concept.pictures) >= MAX_PICTURES and image.address not in concept.pictures:
        raise UserError(_("An entry can have at most %(count)s pictures.") % {"count": MAX_PICTURES})
    keep_image(concept.bank, image)
    with locked(concept.bank):
        revision = open_entries(concept.bank, [concept.pk])[concept.pk]
        if not revision.before:
            raise ConflictError(_("This entry has been deleted."))
        revision.entry.pictures[image.address] = clean(caption) or revision.entry.pictures.get(image.address, "")
        save(concept.bank, [revision], user=user, action=Action.EDIT)


def picture_response(picture: Picture) -> FileResponse:
    """For someone who has passed the access check."""
    name = picture.address.rpartition("/")[2]
    try:
        file = picture.file.open("rb")
    except FileNotFoundError as error:
        raise Http404 from error
    headers = {
        "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
        "X-Content-Type-Options": "nosniff",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Cache-Control": "private, no-cache",
    }
    return FileResponse(file, filename=name, content_type=MEDIA_TYPES[name.rpartition(".")[2]], headers=headers)
