"""Make sure that a file is a picture that browsers show, take out its camera data, and name it by its content."""

import hashlib
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING, Any

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats.bundles import attachments
from termbank.formats.files import InputFile
from termbank.formats.limits import in_words
from termbank.glossary.entries import Entry

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 10 << 20
MAX_PIXELS = 40_000_000
FOLDER = "pictures/"

_ORIENTATION = 0x0112

# No SVG, which can hold scripts.
_SUFFIXES = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp", "BMP": "bmp"}
MEDIA_TYPES = {suffix: f"image/{name.lower()}" for name, suffix in _SUFFIXES.items()}


@dataclass
class CheckedImage:
    address: str  # in an entry and in an exported ZIP alike
    content: bytes


def check_image(file: InputFile) -> CheckedImage:
    from PIL import Image

    if file.size > MAX_BYTES:
        raise file.error(
            say("%(file)s is larger than the limit of %(limit)s for a picture.", limit=in_words(MAX_BYTES))
        )
    with file.open() as stream:
        content = stream.read()
    too_large = file.error(
        say("%(file)s has more than the limit of %(count)s million pixels.", count=MAX_PIXELS // 10**6)
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(content), formats=list(_SUFFIXES)) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            image.load()
            suffix = _SUFFIXES.get(image.format or "", "jpg")  # a camera's JPEG with several frames is an MPO
            content = _without_camera_data(image) or content
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise file.error(say("%(file)s is not a PNG, JPEG, GIF, WebP or BMP picture, or it is damaged.")) from error
    return CheckedImage(f"{FOLDER}{hashlib.sha256(content).hexdigest()[:32]}.{suffix}", content)


def pictures_in(
    zipped: InputFile, entries: Iterable[Entry], *, refused: Callable[[str], object]
) -> Iterator[tuple[str, CheckedImage]]:
    """Those that the entries name and the ZIP holds, each with the address that names it."""
    with attachments(zipped) as find:
        for address in dict.fromkeys(address for entry in entries for address in entry.pictures):
            try:
                if file := find(address):
                    yield address, check_image(file)
            except UserError as error:
                refused(error.message)


def readdress(entries: Iterable[Entry], addresses: Mapping[str, str]) -> None:
    for entry in entries:
        entry.pictures = {addresses.get(address, address): caption for address, caption in entry.pictures.items()}


def _without_camera_data(image: "Image") -> bytes | None:
    """It can say where, when and by whom a photo was taken, and pictures leave in exports. None if there is none."""
    from PIL import Image, JpegImagePlugin

    exif, kept = Image.Exif(), Image.Exif()
    with suppress(SyntaxError):
        exif = image.getexif()
    is_unreadable = "exif" in image.info and not exif
    if not (is_unreadable or set(exif) - {_ORIENTATION} or {"xmp", "photoshop"} & set(image.info)):
        return None
    if _ORIENTATION in exif:
        kept[_ORIENTATION] = exif[_ORIENTATION]
    options: dict[str, Any] = {"format": image.format, "save_all": True, "quality": 95}
    if isinstance(image, JpegImagePlugin.JpegImageFile):  # with its own tables, it loses next to nothing
        options = {"format": "JPEG", "qtables": image.quantization, "subsampling": JpegImagePlugin.get_sampling(image)}
    options |= {key: image.info[key] for key in ("icc_profile", "transparency", "duration") if key in image.info}
    image.info.clear()
    image.save(out := BytesIO(), **options, exif=kept.tobytes() if kept else b"")
    return out.getvalue()
