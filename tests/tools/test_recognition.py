"""A bank's terms are found as the bank is now, whatever was found before."""

import random

from termbank.banks import editing
from termbank.banks.recognition import recognize
from termbank.glossary.entries import Term
from termbank.usage.occurrences import find_terms
from termbank.usage.vocabulary import Known, Vocabulary

WORDS = ["site", "musée", "loi", "ville", "table", "mur", "pont", "tour", "parc", "route", "rue", "art", "jardin"]


def test_after_any_changes_it_finds_what_a_fresh_matcher_does(monkeypatch):
    monkeypatch.setattr("termbank.usage.vocabulary.RECENT", 8)
    chance, ids = random.Random(1), iter(range(10**6))

    def phrase(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    def terms_of(entry):
        approval = chance.choice(["approved"] * 5 + ["draft"])
        return [Known(next(ids), entry, phrase(3), "", "", False, "", approval) for _ in range(chance.randint(0, 2))]

    entries = {entry: terms_of(entry) for entry in range(300)}
    vocabulary = Vocabulary([term for terms in entries.values() for term in terms], "fr")
    for _ in range(60):
        changed = {entry: terms_of(entry) for entry in chance.sample(range(320), 3)}
        entries |= changed
        vocabulary.replace(changed, [term for terms in changed.values() for term in terms])
        texts, drafts = [phrase(12) for _ in range(10)], chance.random() < 0.5
        wanted = sorted(term for terms in entries.values() for term in terms if drafts or term.approval != "draft")
        matches, _ = find_terms([Term("fr", term.text) for term in wanted], "fr", texts)
        assert vocabulary.find(texts, drafts=drafts) == [
            [(start, end, [one for one in wanted if one.text == wanted[term].text]) for term, start, end in found]
            for found in matches
        ]


def test_an_edit_and_a_deletion_count_at_once(bank, admin):
    def add(text, target, **more):
        terms = [{"language": "fr", "text": text, **more}, {"language": "ar", "text": target}]
        return editing.add_entry(bank=bank, user=admin, fields={}, terms=terms)

    def found(text="Les sites classés du Mali."):
        return [(one.text, one.sense.targets[0].text) for one in recognize(bank, [text], "fr", "ar")[0]]

    site = add("site", "موقع")
    assert found() == [("sites", "موقع")]
    longer = add("site classé", "موقع مصنف")
    assert found() == [("sites classés", "موقع مصنف")]
    editing.delete_entry(longer, user=admin)
    source, target = site.terms.order_by("pk")
    editing.edit_entry(
        site, user=admin, version=1, fields={}, terms=[{"id": source.pk}, {"id": target.pk, "text": "مكان"}]
    )
    assert found() == [("sites", "مكان")]

    add("foggara", "فقارة")
    assert recognize(bank, ["هذه الفقارة قديمة."], "ar", "fr")[0][0].text == "الفقارة"
    add("ferme", "يغلق", pos="verb")
    add("ferme", "مزرعة", pos="noun")
    assert found("Elle habite dans une ferme.") == [("ferme", "مزرعة")]
