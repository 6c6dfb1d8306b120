"""Forms with their lemmas and features, from a treebank or from UniMorph's tables, in one notation."""

import gzip
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from treebanks import GoldWord, Sentence

from aligner.text import lexicon
from aligner.text.inflection.model import COMPARED, Kind, Slot
from aligner.text.normalize import lowered, plain, unvowelled
from aligner.text.tags import Tag

_GENDERS = {"Masc": "m", "Fem": "f", "Neut": "n", "Com": "c"}
_ARTICLES = {"ar": "ال", "he": "ה"}  # written onto the word; the tokenizer takes Arabic's other clitics off
_CLASSIFYING = ("lt", "lv")  # a definite adjective names a kind of thing, and stays definite
_POSSESSING = ("tr", "hu")  # the head of a compound is possessed
_DEFINITE_HEADS = ("ro",)  # a noun is definite before a genitive
_PLAIN_FEATURES = {"N", "ADJ", "SG", "PL", "NOM", "NOM/ACC", "INDF", "NDEF", "POS", "INAN", "MASC", "FEM", "NEUT"}


class Example(NamedTuple):
    prefix: str
    form: str
    kind: str
    lemma: str
    slot: Slot | None = None
    gender: str = ""  # of a noun


def from_treebank(sentences: list[Sentence], language: str) -> Iterator[Example]:
    infinitives = tuple(infinitive_endings(sentences))
    for sentence in sentences:
        for word in sentence.words:
            written = _spelled(sentence.text[word.start : word.end], language)
            form, lemma = _spelled(word.form, language), _spelled(word.lemma, language)
            fused = [other for other in sentence.words if other.start == word.start and other.end > other.start]
            if lemma == "_" or not any(map(str.isalpha, form)) or any(len(o.form) > len(word.form) for o in fused):
                continue
            prefix = written.partition(form)[0] if form in written and language == "he" else ""
            if language == "ar":
                prefix, form = _without_article(
                    "ا" + form if written.startswith("لل") and form[0] == "ل" else form, lemma
                )
            elif written.startswith(prefix + form):
                form = written[len(prefix) :]
            is_negated = word.features.get("Polarity") == "Neg"
            if is_negated and 1 < (at := form.find(lemma[:2])) < 4:
                lemma, is_negated = form[:at] + lemma, False
            is_verbs = word.features.get("VerbForm") == "Part" or not form.startswith(lemma[:-1])
            kind = _kind(word, is_negated, lemma.endswith(infinitives) and is_verbs)
            if kind != Kind.OTHER and _is_miscut(form, lemma, language):
                continue
            if kind == Kind.OTHER:
                yield Example(prefix, form, kind, form)
                continue
            if language == "ko" and form.startswith(lemma):
                kind = Kind.NOUN  # a glossary gives the noun that a verb is made from
            slot = _slot(word, sentence, language) if kind in "NA" else None
            gender = _GENDERS.get(word.features.get("Gender", ""), "") if word.tag == Tag.NOUN else ""
            yield Example(prefix, form, kind, lemma, slot, gender)


def _spelled(word: str, language: str) -> str:
    """Some treebanks mark the seams of a compound's lemma."""
    word = lowered(unvowelled(word), language).replace("ٱ", "ا")
    return word if len(word) < 2 else word.replace("#", "").replace("_", "")


def _without_article(form: str, lemma: str) -> tuple[str, str]:
    article = _ARTICLES["ar"]
    is_own = plain(lemma).startswith(article) and not plain(form[2:]).startswith(article)
    return (article, form[2:]) if form.startswith(article) and len(form) > 3 and not is_own else ("", form)


def _is_miscut(form: str, lemma: str, language: str) -> bool:
    """Some treebanks' lemmas were made by a program, and a common word does not have a lemma that nobody writes."""
    is_unknown = lexicon.dictionary_lemma(lemma, language) != lemma and lexicon.zipf(lemma, language) < 3
    return is_unknown and lexicon.zipf(form, language) > max(lexicon.zipf(lemma, language) + 0.7, 2.5)


def _kind(word: GoldWord, is_negated: bool, has_verbal_lemma: bool) -> str:
    if word.tag in (Tag.NOUN, Tag.PROPN):
        return Kind.NOUN
    if word.tag == Tag.ADJ:
        is_positive = word.features.get("Degree", "Pos") == "Pos"
        return Kind.PARTICIPLE if has_verbal_lemma and is_positive else Kind.ADJECTIVE
    if word.tag not in (Tag.VERB, Tag.AUX):
        return Kind.OTHER
    return Kind.PARTICIPLE if is_negated or word.features.get("VerbForm") in ("Part", "Vnoun") else Kind.VERB


def _slot(word: GoldWord, sentence: Sentence, language: str) -> Slot | None:
    """An adjective takes its features from its noun, since in many treebanks it states none."""
    noun, features = word, word.features
    if features.get("Degree") in ("Cmp", "Sup"):
        return COMPARED
    if word.tag == Tag.ADJ and language != "ko":
        noun = sentence.words[word.head]
        if not word.relation.startswith("amod") or noun.tag != Tag.NOUN:
            return None
        features = noun.features | word.features
    definite = features.get("Definite") == "Def"
    bound = word.features.get("Definite") == "Cons" or (definite and language in _CLASSIFYING)
    bound |= word.features.get("Person[psor]") == "3" and language in _POSSESSING
    bound |= definite and word.tag != Tag.ADJ and language in _DEFINITE_HEADS
    case = features.get("Case", "Nom")
    if language == "ko" and word.form != word.lemma:
        case = "Gen" if word.form == word.lemma + "의" else "Other"
    is_cited = "Nom" in case and (bound or not (definite or "Person[psor]" in word.features))
    if word.tag == Tag.ADJ and language in ("de", "nl"):  # an article weakens the adjective's ending
        articles = [w for w in sentence.words if w.head == word.head and w.tag in (Tag.DET, Tag.PRON)]
        is_cited &= all(article.lemma in ("ein", "een") for article in articles)
    return Slot(
        _GENDERS.get(features.get("Gender", ""), "-") if word.tag == Tag.ADJ else "-",
        "p" if features.get("Number") in ("Plur", "Dual") else "s",
        "n" if is_cited else "g" if "Gen" in case else "o",
        "b" if bound else "-",
    )


def from_unimorph(path: Path, language: str) -> Iterator[Example]:
    alphabet = set("".join(islice(lexicon.frequencies(language), 3000)))
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        lemma, form, names = line.split("\t")
        features = set(names.split(";"))
        if " " in lemma or not features.isdisjoint(("PRS", "PST")):
            continue
        if language in _ARTICLES and ("PSSD" in features or {"DU", "NOM"} <= features or {"DU", "ACC"} <= features):
            continue  # such forms fill these tables, and are rare in text
        lemma, form = (_unstressed(_spelled(word, language), alphabet) for word in (lemma, form.split()[-1]))
        kind = Kind.ADJECTIVE if "ADJ" in features else Kind.NOUN
        bound = {"PSS3S", "PSSD"} if language in _POSSESSING and "PSS3S" in features else set()
        bound |= (
            features & {"DEF"}
            if language in _CLASSIFYING or (language in _DEFINITE_HEADS and "N" in features)
            else set()
        )
        case = "n" if features - bound <= _PLAIN_FEATURES else "g" if "GEN" in features else "o"
        genders = [name[0].lower() for name in ("MASC", "FEM", "NEUT") if name in features and kind == Kind.ADJECTIVE]
        slot = Slot((genders or "-")[0], "s" if features.isdisjoint(("PL", "DU")) else "p", case, "b" if bound else "-")
        slot = slot if features.isdisjoint(("SPRL", "CMPR", "COMPV")) else COMPARED
        yield Example(*(_without_article(form, lemma) if language == "ar" else ("", form)), kind, lemma, slot)


def _unstressed(word: str, alphabet: set[str]) -> str:
    """Without the marks that dictionaries add and writers do not."""
    letters = []
    for letter in unicodedata.normalize("NFC", word):
        while alphabet and letter and letter not in alphabet and letter != "ς":
            *rest, last = unicodedata.normalize("NFD", letter)
            if not unicodedata.combining(last):
                break
            letter = unicodedata.normalize("NFC", "".join(rest))
        letters.append(letter)
    return "".join(letters)


def infinitive_endings(sentences: list[Sentence]) -> list[str]:
    """Empty where a verb's lemma ends in any way."""
    lemmas = {word.lemma.lower() for sentence in sentences for word in sentence.words if word.tag == Tag.VERB}
    usual = {end: n for end, n in Counter(lemma[-2:] for lemma in lemmas).items() if n > 0.01 * len(lemmas)}
    return sorted(usual) if len(usual) < 12 and sum(usual.values()) > 0.9 * len(lemmas) else []


def phrase_facts(sentences: list[Sentence], examples: list[Example], language: str) -> dict[str, Any]:
    """What a treebank shows of how the language builds phrases."""
    links, prefixes, objects_first, negations, cases, qualifying = (Counter() for _ in range(6))
    markers: dict[str, Counter[str]] = {}
    for sentence in sentences:
        for place, (word, following) in enumerate(pairwise(sentence.words)):
            head, written = sentence.words[word.head], sentence.text[word.start : word.end].lower()
            if word.tag == Tag.ADP and head.relation == "nmod" and 0 <= head.head < word.head:
                links[written] += len(written) < 6
            for one, other in ((word, following), (following, word)):
                is_dependent = sentence.words[one.head] is other and one.relation.startswith(("nmod", "compound"))
                if is_dependent and one.tag == other.tag == Tag.NOUN:
                    cases[_slot(one, sentence, language).case] += 1
            if word.tag == Tag.VERB:
                qualifying[word.relation.startswith(("amod", "acl")) and abs(word.head - place) == 1] += 1
            if word.relation == "obj" and head.features.get("VerbForm", "Inf") == "Inf":
                objects_first[word.start < head.start] += 1
            if word.tag == Tag.DET and head is following and word.start != head.start and head.tag == Tag.NOUN:
                markers.setdefault(written, Counter())[_GENDERS.get(head.features.get("Gender", ""), "")] += 1
            if word.features.get("Polarity") == "Neg" and word.tag in (Tag.ADJ, Tag.VERB):
                form = word.form.lower()
                negations[form[: max(form.find(word.lemma[:2].lower()), 0)]] += 1
    prefixes.update(example.prefix for example in examples if example.prefix)
    del negations[""]
    adjectives = [example for example in examples if example.kind == Kind.ADJECTIVE and example.slot]
    return {
        "links": sorted(link for link, times in links.items() if times > 20 + 0.05 * links.total()),
        "prefixes": sorted(prefix for prefix, times in prefixes.items() if times > 4),
        "article": _ARTICLES.get(language, ""),
        "verb_last": objects_first[True] > objects_first[False],
        "tags_case": sum(word.features.get("Case") == "Gen" for s in sentences for word in s.words) > 400,
        "verbs_qualify": qualifying[True] > 0.025 * qualifying.total(),
        "has_number": any(example.slot.number == "p" for example in examples if example.slot),
        "negation": next((prefix for prefix, times in negations.most_common(1) if times > 20), ""),
        "knows_verbs": bool(sentences),
        "qualifying_cases": sorted(case for case in "gn" if cases[case] >= 0.2 * cases.total()),
        "infinitives": infinitive_endings(sentences),
        "agrees": sum(one.form != one.lemma and one.slot != Slot() for one in adjectives) > 0.1 * len(adjectives),
        "markers": {
            marker: gender
            for marker, genders in sorted(markers.items())
            for gender, times in genders.most_common(1)
            if gender and times >= 8 and times > 0.96 * genders.total()
        },
    }
