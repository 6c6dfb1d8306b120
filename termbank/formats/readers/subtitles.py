"""What is said in SubRip, WebVTT and SubStation subtitles."""

import re
import warnings

import pysubs2

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats.files import InputFile
from termbank.formats.markup import plain_segment

_CAPTION_END = ("♪", "]", ")")  # of a song or a sound
_SPEAKER = re.compile(r"[-–—] ?")
_CARRIED_OVER = re.compile(r"^(?:\.\.\.|…) ?")
_VTT_COMMENT = re.compile(r"^(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*", re.MULTILINE)
_VTT_CUE_NAME = re.compile(r"(?<=\n\n).+\n(?=.*-->)")
_LONGEST_CUE = 5_000  # the library's time grows with the square of this
_LONGEST_PAUSE = 2_000  # milliseconds, within a sentence


def read_speech(file: InputFile) -> list[str]:
    """Speech runs on over lines and cues, until the speaker changes or there is a pause."""
    text = file.text().lstrip()
    if any(len(cue) > _LONGEST_CUE for cue in re.split("-->|\nDialogue:", text)[1:]):
        raise file.error(
            say("%(file)s has a subtitle longer than the limit of %(count)s characters.", count=_LONGEST_CUE)
        )
    kind = "vtt" if text.startswith("WEBVTT") else None if text.startswith("[") else "srt"
    if kind == "vtt":  # the library would take these for the end of the cue before them
        text = _VTT_CUE_NAME.sub("", _VTT_COMMENT.sub("", text))
    try:
        with warnings.catch_warnings(action="ignore"):
            cues = pysubs2.SSAFile.from_string(text, kind, keep_unknown_html_tags=True)
    except Exception as error:  # the library lets its parsers' own errors through
        raise file.error(say("%(file)s is not valid SubRip, WebVTT or SubStation subtitles.")) from error
    speeches: list[list[str]] = []
    previous, end = "", 0
    for cue in cues:
        if cue.is_comment or cue.is_drawing:
            continue
        if cue.start - end > _LONGEST_PAUSE:
            previous = ""
        for line in filter(None, map(_spoken, cue.plaintext.split("\n"))):
            if (dash := _SPEAKER.match(line)) or not previous or previous.endswith(_CAPTION_END):
                speeches.append([line[dash.end() :] if dash else line])
            elif line != previous:  # rolling captions repeat a line
                if _CARRIED_OVER.match(line):
                    speeches[-1][-1] = speeches[-1][-1].rstrip(".…")
                speeches[-1].append(_CARRIED_OVER.sub("", line))
            previous = line
        end = cue.end
    return [clean(" ".join(lines)) for lines in speeches]


def _spoken(line: str) -> str:
    return plain_segment(re.sub(r"</?(?:[vc]|lang)\b[^<>]*>|<[\d:.]+>", "", line))
