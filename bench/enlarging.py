"""Larger inputs made from real ones, with a vocabulary that grows as it does in real text. They have no reference."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from zlib import crc32

WORD = re.compile(r"[^\W\d_]{4,}")
RARE = 200


def respelling(lines: list[str], copy: int, one_in: int) -> Callable[[str], str]:
    """Turns one in so many of the rarer words into a new word, and other ones for each copy."""
    counts = Counter(word for line in lines for word in WORD.findall(line))
    new = {
        word: word[:2] + word[copy % len(word)] + word[-1 - copy // 3 % len(word)] + word[2:]
        for word, times in counts.items()
        if copy and times < RARE and not crc32(f"{copy}{word.lower()}".encode()) // 7 % one_in
    }
    return lambda line: WORD.sub(lambda found: new.get(found[0], found[0]), line)


def larger_corpus(original: Path, path: Path, size: int) -> Path:
    """Each copy's segments end in its number, so that none is set aside as a duplicate."""
    lines = original.read_text(encoding="utf-8").split("\n")[:-1]
    copies = (
        line.replace("\t", f" ({copy})\t") + f" ({copy})\n"
        for copy in count()
        for line in map(respelling(lines, copy, 4), lines)
    )
    path.write_text("".join(islice(copies, size)), encoding="utf-8")
    return path


def longer_list(original: Path, path: Path, size: int) -> Path:
    lines = original.read_text(encoding="utf-8").splitlines()
    terms: dict[str, None] = {}
    for copy in count():
        terms |= dict.fromkeys(map(respelling(lines, copy, 4), lines))
        if len(terms) >= size:
            break
    path.write_text("\n".join(islice(terms, size)) + "\n", encoding="utf-8")
    return path
