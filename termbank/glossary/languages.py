"""Language codes as people write them, brought to BCP 47."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import langcodes

from aligner.errors import UserError
from aligner.messages import ENGLISH, language_name, listed, say
from aligner.text.normalize import base_language, fold

_TAG = re.compile(
    r"[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?(-[a-z0-9]{5,8}|-\d[a-z0-9]{3})?(-x(-[a-z0-9]{1,8})+)?",
    re.IGNORECASE | re.ASCII,
)
# Tools make up regions: Trados has ES-EM for Spanish's modern sort order, and Facebook fr_XX and ar_AR for no region.
_WITH_ANY_REGION = re.compile(r"([a-z]{2})[-_](?:[a-z\d]{2}\*?|[a-z]{2}[-_@][a-z]+)", re.IGNORECASE | re.ASCII)
_NO_REGION = re.compile(r"-(?:XX|ZZ)$|(?<=^ar)-AR$")
_COUNTRIES = {"prc": "CN", "hong kong sar": "HK", "hong kong s.a.r.": "HK", "macao sar": "MO", "uk": "GB", "usa": "US"}
_LONGEST_TAG = 35
_RIGHT_TO_LEFT = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg", "Mand", "Samr"}
# Thousands of short words are the code or the name of some rare language, so a column header or a file name
# counts as a language only if that has a two-letter code or is listed here.
_COMMON_LONG_CODES = {"arq", "ary", "arz", "ast", "ber", "ceb", "ckb", "fil", "hmn", "kab", "prs", "tzm", "yue", "zgh"}
_UNACCENTED = {fold(name): name for name in ("français", "español", "português", "türkçe", "inglés", "néerlandais")}
_NAME_LANGUAGES = ("en", "fr", "ar", "ru", "de", "es")


def parse_language(text: str) -> str:
    """`FR_fr` gives `fr-FR`; `French` and `français` give `fr`."""
    code = _from_tag(text) or _from_name(text)
    if not code:
        raise UserError(
            say("“%(text)s” is not a language: give a code such as fr or fr-CA, or a name such as French.", text=text)
        )
    return code


def declared_language(text: str | None) -> str:
    """The language that a file declares, or "" when the declaration names none."""
    return (_from_tag(text) or _without_region(text) or _from_name(text)) if text else ""


@lru_cache(maxsize=1024)
def is_unknown_region(text: str) -> bool:
    return not _from_tag(text) and bool(_without_region(text))


def written_tag(text: str) -> str:
    """As `common_tag`, for a cell that is known to be no word."""
    return common_tag(text) or (_without_region(text) if text[3:].isupper() else "")


def language_of_country(name: str) -> str:
    """`zh-TW` for `Taiwan`."""
    country = _look_up("territory", name) if len(name) > 3 else ""
    return _from_tag(f"{langcodes.get(f'und-{country}').maximize().language}-{country}") if country else ""


def _without_region(text: str) -> str:
    return _from_tag(found[1]) if (found := _WITH_ANY_REGION.fullmatch(text.strip())) else ""


def common_language(text: str) -> str:
    """The language that a header or a part of a file name stands for, or ""."""
    return common_tag(text) or _if_common(_from_name(text))


def common_tag(text: str) -> str:
    return _if_common(_from_tag(text))


def _if_common(code: str) -> str:
    return code if len(base_language(code)) == 2 or base_language(code) in _COMMON_LONG_CODES else ""


@lru_cache(maxsize=4096)
def _from_tag(text: str) -> str:
    tag = text.strip().replace("_", "-")
    if len(tag) > _LONGEST_TAG or not _TAG.fullmatch(tag) or not langcodes.tag_is_valid(tag):
        return ""
    code = _NO_REGION.sub("", langcodes.standardize_tag(tag))
    return "" if base_language(code) in ("und", "mul", "zxx") else code


@lru_cache(maxsize=4096)
def _from_name(text: str) -> str:
    words = re.findall(r"[^\s_(),\[\]]+", text)
    if not 0 < len(words) <= 6:
        return ""
    if code := _look_up("language", " ".join(words)):
        return code
    for cut in range(len(words) - 1, 0, -1):  # "English (United States)", "French [fr-CA]", "Chinese_Simplified"
        code, rest = _look_up("language", " ".join(words[:cut])), " ".join(words[cut:])
        if not code:
            continue
        if base_language(_from_tag(rest)) == code:
            return _from_tag(rest)
        subtag = _COUNTRIES.get(rest.lower()) or _look_up("territory", rest) or _look_up("script", rest)
        subtag = subtag or (rest if rest.isupper() else "")
        if subtag:
            return _from_tag(f"{code}-{subtag}")
    return ""


def _look_up(category: str, name: str) -> str:
    # The library's own search also takes prefixes, which would read "French fries" as a language.
    from language_data import names

    key = names.normalize_name(_UNACCENTED.get(name.lower(), name))
    for language in (*_NAME_LANGUAGES, "und"):
        trie = _name_trie(category, language)
        if key in trie:
            return str(names.get_trie_value(trie, key))
    return ""


@lru_cache
def _name_trie(category: str, language: str) -> dict[str, list[bytes]]:
    from language_data import names

    return names.load_trie(names.data_filename(f"trie/{language}/name_to_{category}.marisa"))


@lru_cache(maxsize=4096)
def same_language(first: str, second: str) -> bool:
    """True for `en` and `en-US`, and for `en-GB` and `en-US`; false for `zh-Hans` and `zh-Hant`."""
    if base_language(first) != base_language(second):
        return False
    return "-" not in first or "-" not in second or script(first) == script(second)


def find_pair(present: Sequence[str], source: str, target: str) -> tuple[int | None, int | None]:
    """The places in `present` that best stand for the two languages: the very code, else the same language."""

    def best(wanted: str, other: str) -> int | None:
        fitting = [at for at, code in enumerate(present) if code != other and same_language(code, wanted)]
        return min(fitting, key=lambda at: (present[at] != wanted, "-" in present[at]), default=None)

    first, second = best(source, target), best(target, source)
    return first, (None if first == second else second)


def closest(code: str, wanted: Sequence[str]) -> str:
    """The wanted language that `code` stands for, or `code` itself."""
    if code in wanted:
        return code
    return min((other for other in wanted if same_language(code, other)), key=len, default=code)


@lru_cache(maxsize=1024)
def script(code: str) -> str:
    return (langcodes.get(code).maximize().script or "") if langcodes.tag_is_valid(code) else ""


def direction(code: str) -> str:
    return "rtl" if script(code) in _RIGHT_TO_LEFT else "ltr"


def english_name(code: str) -> str:
    """For files and programs, whoever asks for them."""
    return language_name(code).worded(ENGLISH)


def pair_name(source: str, target: str) -> str:
    if not target:
        return language_name(source)
    return str(say("%(source)s → %(target)s", source=language_name(source), target=language_name(target)))


def list_languages(codes: Iterable[str], joint: str = "and") -> str:
    return listed(
        (say("%(language)s (%(code)s)", language=language_name(code), code=code) for code in dict.fromkeys(codes)),
        joint,
    )
