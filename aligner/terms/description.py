"""A term's citation form and metadata, from its spans in a text or from the bare term."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from aligner.encoder import Encoder
from aligner.monitor import SILENT, Monitor
from aligner.records import Side, Term
from aligner.terms.counterparts import MOSTLY, Counterpart, completed
from aligner.text.corpus import AnalyzedText, analyze
from aligner.text.grammar import grammar
from aligner.text.grammar.base import Uses, is_symbol
from aligner.text.idf import general_idf
from aligner.text.lemmas import COMPOUNDING
from aligner.text.normalize import plain
from aligner.text.tags import NOMINAL, POS_NAMES, Case, Gender, Number, Tag, Word
from aligner.text.tokens import term_spellings

VARIANTS_HEARD = 8
SPANS_HEARD = 25
ATTESTED = 5  # a form that the corpus shows as it should be cited outvotes this many that rules had to change
UNSURE = 0.02
SAME_POS = 6
ALONE = Counterpart()
NAME_SHARE = 0.72
_LOOSE = (Tag.DET, Tag.CCONJ, Tag.SCONJ, Tag.PRON, Tag.PUNCT, Tag.AUX)

Spans = np.ndarray | Sequence[tuple[int, int]]


@dataclass
class _Variant:
    """One sequence of forms, with the tags that its occurrences mostly got."""

    firsts: list[int]
    words: list[Word]
    head: int


def describe(text: AnalyzedText, spans: Spans, like: Counterpart = ALONE) -> Term:
    """The term that these spans show, as a glossary writes it. They need fit no pattern.

    It takes after the term that it translates, and is plural with it if the noun has a plural in use.
    """
    spans = completed(text, np.asarray(spans).reshape(-1, 2), like)
    by_forms = _by_forms(text, spans)
    variants = [_variant(text, firsts, size) for firsts, size in by_forms[:VARIANTS_HEARD]]
    citation, chosen = _citation(text, variants, like)
    seen: Counter[str] = Counter()
    for firsts, size in by_forms:
        seen[_joined(text, firsts[0], [text.forms[f] for f in text.form[firsts[0] : firsts[0] + size]])] += len(firsts)
    texts = best_texts(text, spans)
    return Term(
        text=citation,
        lemma=citation,
        pos=_part_of_speech(text, chosen, citation),
        gender=_gender(text, chosen),
        frequency=len(spans),
        corpus_idf=round(log(len(text.texts) / len(texts)), 2),
        general_idf=general_idf(citation, text.language),
        variants=dict(seen),
        example=text.texts[texts[0]],
    )


def best_texts(text: AnalyzedText, spans: Spans) -> list[int]:
    """The numbers of the texts that hold these spans, the best example first."""
    numbers = set(text.text_number[np.asarray(spans).reshape(-1, 2)[:, 0]].tolist())
    return sorted(numbers, key=text.example_rank.__getitem__)


def describe_terms(
    texts: Sequence[str],
    language: str,
    encoder: Encoder | None = None,
    monitor: Monitor = SILENT,
    *,
    entered: bool = True,
) -> list[Term]:
    """Bare terms, each spelled as given, with its citation form as `lemma`.

    What a person `entered` keeps the article or the capital that marks a name; what was cut from a text does not.
    """
    text = _analyze_bare(texts, language, encoder, monitor)
    rules, terms = grammar(language), []
    # Where nearly every term has a capital, that marks no name.
    is_styled = sum(term[:1].isupper() for term in texts) > max(0.8 * len(texts), 4)
    for given, first, last in zip(texts, text.bounds[:-1].tolist(), text.bounds[1:].tolist(), strict=True):
        term = Term(given, lemma=given, pos="other", general_idf=general_idf(given, language))
        if last > first:
            variant = _bare_variant(text, first, last)
            head = variant.words[variant.head]
            stays = entered and rules.is_entered_as_it_stays(head.text) and not (is_styled and given[1:].islower())
            stays |= any(word.tag == Tag.CCONJ for word in variant.words)  # `dommages et intérêts` is a set phrase
            cited = [word.text for word in variant.words]
            cited = cited if stays else _cite(text, variant, _lives_in_plural(text, variant))
            may_have_lost_a_letter = len(term_spellings(given.partition(" ")[0], text.language)) > 1
            if cited != [word.text for word in text.words(first, last)] and not may_have_lost_a_letter:
                term.lemma = _joined(text, variant.firsts[0], cited)
            term.pos = POS_NAMES.get(head.tag, "other")
            if head.tag in NOMINAL:
                term.pos = (
                    "proper-noun"
                    if head.tag == Tag.PROPN and head.text[0].isupper() and not is_symbol(head.text)
                    else "noun"
                )
                term.gender = _gender(text, variant)
        terms.append(term)
    return terms


def is_plural(terms: Sequence[str], language: str) -> list[bool]:
    """For each bare term, whether its head is a plural noun."""
    text = _analyze_bare(terms, language, None, SILENT)
    spans = zip(text.bounds[:-1].tolist(), text.bounds[1:].tolist(), strict=True)
    return [last > first and _is_plural(text, _bare_variant(text, first, last)) for first, last in spans]


def _analyze_bare(terms: Sequence[str], language: str, encoder: Encoder | None, monitor: Monitor) -> AnalyzedText:
    # A thesaurus in capitals would be all names to the tagger.
    readable = [term.lower() if term.isupper() and not all(map(is_symbol, term.split())) else term for term in terms]
    return analyze(Side(language, readable), encoder, monitor, bare=True)


def _bare_variant(text: AnalyzedText, first: int, last: int) -> _Variant:
    rules, words = grammar(text.language), text.words(first, last)
    if words[0].tag != Tag.PUNCT:
        first += _core(text, words, first)[0]
        words = words[first - last :]
    # A gloss or an alternative, as in "vis (à bois)", does not hold the head.
    end = next((n for n, word in enumerate(words) if n and word.text in "(,;/["), len(words))
    words[:end] = rules.as_noun_phrase(words[:end])
    head = rules.head(words[:end])
    word = words[head]._replace(case=Case.NOM)
    if end == 1 and word.tag == Tag.VERB:
        word = word._replace(tag=rules.bare_verb_tag(word.text))
    words[head] = word
    return _Variant([first], words, head)


def _by_forms(text: AnalyzedText, spans: np.ndarray) -> list[tuple[list[int], int]]:
    """The first tokens and the size of the spans with the same forms, commonest first."""
    groups: dict[bytes, list[int]] = {}
    forms = text.form.data  # a view that slices several times faster than the array
    for first, last in spans.tolist():
        groups.setdefault(forms[first:last].tobytes(), []).append(first)
    return sorted(
        ((firsts, len(key) // text.form.itemsize) for key, firsts in groups.items()), key=lambda g: -len(g[0])
    )


def _variant(text: AnalyzedText, firsts: list[int], size: int) -> _Variant:
    readings: dict[bytes, list[int]] = {}
    for first in firsts[:: len(firsts) // SPANS_HEARD + 1]:
        readings.setdefault(text.readings[4 * first : 4 * (first + size)], []).append(first)
    usual = max(readings.values(), key=len)[0]
    words = text.words(usual, usual + size)
    start, end = _core(text, words, firsts[0])
    words = grammar(text.language).as_noun_phrase(words[start:end])
    return _Variant([first + start for first in firsts], words, grammar(text.language).head(words))


def _core(text: AnalyzedText, words: list[Word], first: int) -> tuple[int, int]:
    """Without the articles, conjunctions, clitics and punctuation at the edges."""
    rules = grammar(text.language)

    def is_loose(n: int, leading: bool) -> bool:
        word = words[n]
        if word.text in ")]" and not leading:
            return not any(other.text in "([" for other in words[1:n])
        if leading and word.tag == Tag.PRON and n + 1 < len(words) and words[n + 1].tag == Tag.VERB:
            return plain(word.text) not in rules.reflexives
        if leading and text.is_negation[first + n]:
            return False
        if word.tag != Tag.ADP:
            return word.tag in _LOOSE and (word.tag == Tag.PUNCT or not word.text.isupper() or len(word.text) < 2)
        # "à domicile" and "в горле" keep their preposition; one that only ties the term to the sentence goes.
        touching = n + 1 < len(words) and text.end[first + n] == text.start[first + n + 1]
        return not leading or touching or plain(word.text) in rules.ties

    start = next((n for n in range(len(words)) if not is_loose(n, True)), None)
    end = next((n + 1 for n in reversed(range(len(words))) if not is_loose(n, False)), 0)
    return (0, len(words)) if start is None or end <= start else (start, end)


def _citation(text: AnalyzedText, variants: list[_Variant], like: Counterpart) -> tuple[str, _Variant]:
    """Each variant is put in citation form, and they vote."""
    rules = grammar(text.language)
    if like.used_in_plural and rules.hides_plurals:
        for variant in variants:
            variant.words[variant.head] = variant.words[variant.head]._replace(number=Number.PLUR)
    plurals = [variant for variant in variants if _is_plural(text, variant)]
    plural_share = sum(len(v.firsts) for v in plurals) / sum(len(v.firsts) for v in variants)
    is_own_number = like.pos == "proper-noun" or (like.used_in_singular and sum(len(v.firsts) for v in plurals) > 2)
    plural = like.plural or (plural_share >= MOSTLY and (is_own_number or _lives_in_plural(text, plurals[0])))
    variants = plurals if plural and plural_share > 0.1 else variants
    votes: defaultdict[str, float] = defaultdict(float)
    best: dict[str, tuple[list[str], _Variant]] = {}
    for variant in variants:
        head = variant.words[variant.head] = rules.as_counterpart(variant.words[variant.head], like.pos)
        made = rules.cite(variant.words, variant.head, plural, text.vocabulary)
        cited = made or [word.text for word in variant.words]
        attested = plain(cited[variant.head]) == plain(head.text) and (variant in plurals) == plural
        attested &= head.tag == Tag.PROPN or rules.indefinite(cited[variant.head]) == cited[variant.head]
        weight = (ATTESTED if attested else 1) if made else UNSURE
        weight *= SAME_POS if POS_NAMES.get(head.tag) == like.pos else 1
        key = plain(_joined(text, variant.firsts[0], cited))
        votes[key] += weight * len(variant.firsts)
        best.setdefault(key, (cited, variant))
    cited, chosen = best[max(votes, key=votes.__getitem__)]
    alike = [variant for variant in variants if len(variant.words) == len(cited)]
    cased = [_cased(text, cited, n, alike) for n in range(len(cited))]
    if cased[0] != cited[0] and all(word.istitle() for word in cased[1:]) and len(cased) > 1:
        # All in title case, and first in its sentence: a heading if short, else a name.
        is_heading = len(cased) == 2 and rules.is_common_word(cased[1]) and not rules.capitalizes_nouns
        cased = [word.lower() for word in cased] if is_heading else cited if len(cased) > 2 else cased
    return _joined(text, chosen.firsts[0], cased), chosen


def _cite(text: AnalyzedText, variant: _Variant, plural: bool) -> list[str]:
    cited = grammar(text.language).cite(variant.words, variant.head, plural, text.vocabulary)
    return cited or [word.text for word in variant.words]


def _is_plural(text: AnalyzedText, variant: _Variant) -> bool:
    is_noun = variant.words[variant.head].tag in NOMINAL
    return is_noun and grammar(text.language).is_plural_phrase(variant.words, variant.head)


def _lives_in_plural(text: AnalyzedText, variant: _Variant) -> bool:
    if not _is_plural(text, variant):
        return False
    head = variant.words[variant.head]
    rules = grammar(text.language)
    if head.text.istitle() and head.text.lower() not in text.form_counts and not rules.capitalizes_nouns:
        is_chosen = text.case_is_chosen[np.array(variant.firsts) + variant.head].any()
        if is_chosen or (head.tag == Tag.PROPN and not rules.is_common_word(head.text)):
            return True  # a name
    return rules.lives_in_plural(_cite(text, variant, True), variant.head)


def _cased(text: AnalyzedText, cited: list[str], place: int, variants: list[_Variant]) -> str:
    """A word loses the capitals that it owes to a sentence's start or to a title."""
    rules, word = grammar(text.language), cited[place]
    seen = [variant.words[place] for variant in variants]
    if word.lower() == word:
        return word
    if rules.capitalizes_nouns and seen[0].tag in NOMINAL:
        return word.title() if word.isupper() and not is_symbol(word) else word
    in_lower_case = any(rules.lower(own.text) in text.form_counts for own in seen)
    if is_symbol(word):
        shouted = word.isupper() and word.isalpha() and len(cited) > 1 and all(map(str.isupper, cited))
        return word.lower() if shouted and in_lower_case else word
    is_common = in_lower_case or rules.is_common_word(word)
    tokens = np.array([first + place for variant in variants for first in variant.firsts])
    chosen = tokens[text.case_is_chosen[tokens]]
    if len(chosen):
        # One capital on a common word may be a slip or a label; several in one phrase make a name.
        doubt = is_common and sum(other[:1].isupper() for other in cited) == 1
        is_name = text.capital[chosen].sum() > NAME_SHARE * (len(chosen) + doubt)
    else:
        # Where compounds are written solid, an unlisted word is likelier one of them than a name.
        is_compound = text.language in COMPOUNDING and not rules.zipf(word)
        is_name = not is_common and not is_compound and (seen[0].tag == Tag.PROPN or word.isupper())
    if is_name:
        return word.title() if word.isupper() and any(own.text.istitle() for own in seen) else word
    if word.isupper():
        return rules.lower(word)
    return "-".join(part if is_symbol(part) else rules.lower(part) for part in word.split("-"))


def _gender(text: AnalyzedText, variant: _Variant) -> str:
    head = variant.words[variant.head]
    if head.tag not in NOMINAL or is_symbol(head.text):
        return ""
    tokens = np.array(variant.firsts[:SPANS_HEARD]) + variant.head
    before = text.form[tokens[tokens > text.bounds[text.text_number[tokens]]] - 1].tolist()
    tagged = list(map(Gender, text.gender[tokens[text.gender_is_sure[tokens]]].tolist()))
    uses = Uses(text.vocabulary, [text.forms[form].lower() for form in before], tagged)
    return grammar(text.language).gender(variant.words, variant.head, uses)


def _part_of_speech(text: AnalyzedText, variant: _Variant, citation: str) -> str:
    head = variant.words[variant.head]
    if variant.words[0].tag == Tag.ADP:
        return "other"
    if head.tag not in NOMINAL:
        return POS_NAMES.get(head.tag, "other")
    if grammar(text.language).capitalizes_nouns or citation.lower() == citation.upper():
        return POS_NAMES[head.tag]
    start = head.text[:3]
    named = start.istitle() and start in citation and not is_symbol(head.text)
    return "proper-noun" if named else "noun"


def _joined(text: AnalyzedText, first: int, words: list[str]) -> str:
    rules = grammar(text.language)
    joined = words[0]
    for token, word in enumerate(words[1:], first + 1):
        joined = rules.join(joined, word, text.end[token - 1] == text.start[token])
    return joined
