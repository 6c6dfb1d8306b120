import json
import random

from termbank.glossary.entries import Entry, Term
from termbank.readiness.advice import advise
from termbank.readiness.evidence import gather_evidence
from termbank.readiness.revising import first_study, revise
from termbank.usage.direction import one_direction

ENGLISH = ["brake", "pedal", "valve", "control", "cover", "line", "pump", "seal", "WHO", "hose"]
FRENCH = ["frein", "pédale", "soupape", "commande", "couvercle", "conduite", "pompe", "joint", "OMS", "tuyau"]


def test_revised_evidence_is_what_the_whole_corpus_gives(monkeypatch):
    chance, words = random.Random(3), dict(zip(ENGLISH, FRENCH, strict=True))
    sentences = [chance.sample(ENGLISH, 3) for _ in range(120)]
    segments = [(f"the {' '.join(some)} works", f"le {' '.join(map(words.get, some))} marche") for some in sentences]
    (corpus, study), entries, read = first_study(one_direction([], "en", "fr"), segments), [], []
    whole, corpus.read = corpus.read, lambda numbers: read.append(len(numbers)) or whole(numbers)
    rivals = 0
    for _ in range(80):
        source = chance.sample(ENGLISH, chance.choice([1, 1, 2]))
        target = " ".join(map(words.get, source)) if chance.random() < 0.5 else chance.choice(FRENCH)
        terms = [Term("en", " ".join(source), pos=chance.choice(["", "noun", "verb"])), Term("fr", target)]
        terms += [Term("fr", chance.choice(FRENCH), "forbidden")] * (chance.random() < 0.2)
        entries.insert(chance.randint(0, len(entries)), Entry(terms))
        if len(entries) > 7:
            entries.pop(chance.randrange(len(entries)))
        direction = one_direction(entries, "en", "fr")
        study.traits = json.loads(json.dumps(study.traits))
        study = revise(study, direction, corpus)
        assert study.evidence == gather_evidence(direction, segments)
        rivals += any(found.rivals for found in study.evidence.values())
    assert rivals > 20

    monkeypatch.setattr("termbank.meanwhile.WORTH_A_PROCESS", 0)
    assert first_study(direction, segments)[1].evidence == study.evidence != {}

    read.clear()
    entries[0].definition = "Not a matter for the corpus."
    assert revise(study, one_direction(entries, "en", "fr"), corpus) == study
    assert sum(read) == 0


def test_advice_that_was_kept_is_what_a_fresh_look_gives():
    pairs = [("brakes", "freins"), ("valve (engine)", "soupape"), ("pump", "pompe")]
    entries, earlier = [Entry([Term("en", source), Term("fr", target)], source) for source, target in pairs], {}
    for text in ("brakes", "brakes", "brake", "hoses"):
        entries[0].terms[0].text = text
        direction, earlier = one_direction(entries, "en", "fr"), json.loads(json.dumps(earlier))
        assert advise(direction, earlier=earlier) == advise(direction) != []
        assert len(earlier) == 3


def test_kept_advice_on_a_phrase_follows_the_term_inside_it():
    entries = [Entry([Term("en", "brake"), Term("fr", "frein")], "a")]
    entries.append(Entry([Term("en", "brake pedal"), Term("fr", "pédale de frein")], "b"))
    earlier, mixed = {}, []
    for target in ("frein", "ralentisseur", "ralentisseur", "frein"):
        entries[0].terms[1].text = target
        direction, earlier = one_direction(entries, "en", "fr"), json.loads(json.dumps(earlier))
        found = advise(direction, earlier=earlier)
        assert found == advise(direction)
        mixed.append(any(one.rule == "inconsistent" for one in found))
    assert mixed == [False, True, True, False]
