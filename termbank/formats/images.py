"""Make sure that a file is a picture that browsers show, and name it by its content."""

import hashlib
import warnings
from dataclasses import dataclass
from io import BytesIO

from aligner.messages import say
from termbank.formats.files import InputFile
from termbank.formats.limits import in_words

MAX_BYTES = 10 << 20
MAX_PIXELS = 40_000_000
FOLDER = "pictures/"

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
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise file.error(say("%(file)s is not a PNG, JPEG, GIF, WebP or BMP picture, or it is damaged.")) from error
    return CheckedImage(f"{FOLDER}{hashlib.sha256(content).hexdigest()[:32]}.{suffix}", content)
