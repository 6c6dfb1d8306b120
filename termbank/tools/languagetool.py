"""The LanguageTool protocol: what its clients send, and what they expect back."""

import json
import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any
from urllib.parse import parse_qsl

from django.utils.translation import gettext_lazy

from aligner.errors import UserError
from aligner.text.normalize import base_language
from termbank.banks.models import Bank
from termbank.glossary.languages import closest, declared_language, english_name, same_language
from termbank.tools.proofs import Problem, likely_language, proof, require_size, wrong_terms
from termbank.wording import gettext as _

CATEGORY = "TERMINOLOGY"
RULES = {
    "forbidden": ("TERMBANK_FORBIDDEN", gettext_lazy("Forbidden term")),
    "deprecated": ("TERMBANK_DEPRECATED", gettext_lazy("Deprecated term")),
    "missing": ("TERMBANK_MISSING", gettext_lazy("Term not translated as the bank says")),
}
RULES["fewer"] = RULES["missing"]
MAX_MATCHES = 1000
_AROUND = 40  # characters of context on each side
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_HALF = re.compile("[\0\ud800-\udfff]")
_NEVER_IN_A_FORM = re.compile("[^!-~]")


def unescaped_fields(body: bytes) -> dict[str, str] | None:
    """LibreOffice 7.4 sends the text as it is, so its `&`, `+` and `%` are not the form's."""
    text, found, rest = body.decode(errors="replace").rpartition("&language=")
    if not (found and text.startswith("text=") and _NEVER_IN_A_FORM.search(text)):
        return None
    return dict(parse_qsl(f"language={rest[:2000]}")) | {"text": text.removeprefix("text=")}


def languages(bank: Bank) -> list[dict[str, str]]:
    """With their regions, since LibreOffice checks a paragraph only if its very locale is listed."""
    regional = (tag for code in bank.languages for tag in _regions(base_language(code)) if same_language(tag, code))
    tags = dict.fromkeys([*bank.languages, *regional])
    return [{"name": english_name(tag), "code": base_language(tag), "longCode": tag} for tag in tags]


@cache
def _regions(language: str) -> list[str]:
    from language_data.population_data import LANGUAGE_WRITING_POPULATION as WRITERS

    tags = (tag for tag in WRITERS if re.fullmatch(rf"{language}-[A-Z]{{2}}", tag))
    return sorted(tags, key=lambda tag: -WRITERS[tag])


@dataclass
class Sent:
    """A text as the client has it, and as it reads without markup."""

    whole: str
    plain: str
    # For each character of `plain`, where it starts and ends in `whole`. Without markup, there is no need.
    places: list[tuple[int, int]] | None = None

    @classmethod
    def of(cls, fields: Mapping[str, str]) -> "Sent":
        if "text" in fields:
            text = _readable(fields["text"])
            return cls(text, text)
        try:
            data = json.loads(fields["data"])
            parts = data["annotation"] if "annotation" in data else [{"text": data["text"]}]
            written = [_readable(part["text"] if "text" in part else part["markup"]) for part in parts]
            read = [_readable(part["text"] if "text" in part else part.get("interpretAs", "")) for part in parts]
        except (KeyError, ValueError, TypeError, AttributeError, RecursionError) as error:
            raise UserError(_("Send the text as “text”, or as JSON in “data”.")) from error
        require_size(*read)
        places: list[tuple[int, int]] = []
        for part, start, own, meant in zip(
            parts, accumulate(map(len, written), initial=0), written, read, strict=False
        ):
            if "text" in part:
                places += [(at, at + 1) for at in range(start, start + len(own))]
            else:
                places += [(start, start + len(own))] * len(meant)
        return cls("".join(written), "".join(read), places)

    def span(self, start: int, end: int) -> tuple[int, int]:
        return (start, end) if self.places is None else (self.places[start][0], self.places[end - 1][1])


def _readable(text: str) -> str:
    """JSON can spell half a character. What takes its place is as long."""
    return _HALF.sub("\ufffd", text)


def check(bank: Bank, fields: Mapping[str, str]) -> dict[str, Any]:
    """A language that the bank lacks has no wrong terms. Clients try English first, and give up on a refusal."""
    sent, asked = Sent.of(fields), fields.get("language", "auto")
    require_size(sent.plain)
    language = likely_language(sent.plain, bank.languages) if asked == "auto" else declared_language(asked)
    problems = _problems(bank, sent.plain, language, fields) if language and _is_in(bank, language) else []
    problems = [problem for problem in problems if _is_enabled(RULES[problem.kind][0], fields)]
    astral = [found.start() for found in _ASTRAL.finditer(sent.whole)]
    named = {"name": english_name(language), "code": language}
    return {
        "software": {
            "name": "Termbank",
            "version": "1",
            "buildDate": "",
            "apiVersion": 1,
            "premium": False,
            "status": "",
        },
        "warnings": {"incompleteResults": len(problems) > MAX_MATCHES},
        "language": named | {"detectedLanguage": named | {"confidence": 1.0}},
        "matches": [_match(problem, sent, astral) for problem in problems[:MAX_MATCHES]],
    }


def _is_in(bank: Bank, language: str) -> bool:
    return any(same_language(language, code) for code in bank.languages)


def _problems(bank: Bank, text: str, language: str, fields: Mapping[str, str]) -> list[Problem]:
    """OmegaT sends each segment's source too."""
    source, other = fields.get("srctext", ""), closest(declared_language(fields.get("motherTongue")), bank.languages)
    if not (source.strip() and text.strip() and other in bank.languages and other != closest(language, bank.languages)):
        return wrong_terms(bank, text, language)
    found = proof(bank, source, text, [other, closest(language, bank.languages)])
    assert found.translation
    return found.translation.problems + [problem for problem in found.text.problems if problem.within]


def _is_enabled(rule: str, fields: Mapping[str, str]) -> bool:
    def says(name: str) -> bool:
        rules, categories = (fields.get(f"{name}{kind}", "").split(",") for kind in ("Rules", "Categories"))
        return rule in rules or CATEGORY in categories

    return says("enabled") if fields.get("enabledOnly") == "true" else not says("disabled")


def _units(text: str) -> int:
    """The protocol counts as Java does, in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def _match(problem: Problem, sent: Sent, astral: list[int]) -> dict[str, Any]:
    start, end = sent.span(*problem.within or (problem.start, problem.end))
    before, seen, after = (
        sent.whole[a:b] for a, b in ((max(start - _AROUND, 0), start), (start, end), (end, end + _AROUND))
    )
    shown = seen[: 5 * _AROUND]
    rule, title = RULES[problem.kind]
    return {
        "message": problem.message,
        "shortMessage": str(title),
        # What a missing term needs must not replace the whole sentence.
        "replacements": [] if problem.within else [{"value": text} for text in problem.replacements],
        "offset": start + bisect_left(astral, start),
        "length": _units(seen),
        "context": {
            "text": (before + shown + after).replace("\n", " "),
            "offset": _units(before),
            "length": _units(shown),
        },
        "sentence": before + shown + after,
        "type": {"typeName": "Other"},
        "rule": {
            "id": rule,
            "description": str(title),
            "issueType": "terminology",
            "category": {"id": CATEGORY, "name": _("Terminology")},
        },
        "ignoreForIncompleteSentence": False,
        "contextForSureMatch": 0,
    }
