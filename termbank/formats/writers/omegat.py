"""An OmegaT glossary: source, target and comment, with tabs and no quoting."""

from typing import BinaryIO

from aligner.messages import say
from termbank.formats.writers.profile import CONTROL, Glossary, Limits, Profile


def write(glossary: Glossary, out: BinaryIO) -> None:
    lines = ["# -*- coding: utf-8 -*-"]  # without it OmegaT guesses the encoding
    for pair in glossary.pairs:
        comment = CONTROL.sub(" ", " ".join(filter(None, (pair.definition, pair.entry.note))))
        lines.append(f"{pair.source.text}\t{pair.target.text}\t{comment}".removesuffix("\t"))
    out.write(("\n".join(lines) + "\n").encode())


OMEGAT = Profile(
    name="omegat",
    label="OmegaT",
    holds="pairs",
    suffix=".txt",
    media_type="text/plain; charset=utf-8",
    summary=say("Every usable pair in one direction, with the definition as its comment."),
    write=write,
    limits=Limits(source_starts="#"),  # OmegaT skips such a line
)
