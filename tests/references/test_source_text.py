import argparse
import csv
import json
from contextlib import nullcontext
from io import StringIO

import pytest

from aligner.assembly import assemble
from aligner.encoder import Encoder
from aligner.errors import UserError
from termbank.cli import extract
from termbank.home.configuring import change_settings
from termbank.review.learning import decisions_for
from termbank.runs.services import start_run
from termbank.sample import CORPUS
from tests.references.conftest import enter, offered

FRENCH = {"notes.txt": [line.split("\t")[0] for line in CORPUS.read_text().splitlines()[1:14]]}


@pytest.fixture
def run_on(bank, admin, run_jobs):
    def run(corpus, **options):
        run = start_run(bank=bank, user=admin, corpora=[corpus], **options)
        assert [job.error for job in run_jobs() if job.error] == []
        run.refresh_from_db()
        return run

    return run


def test_comparable_text_in_one_language_gives_cards_with_sentences(add_corpus, run_on, chief, reference, admin):
    enter(reference, admin, fr="patrimoine culturel", ar="تراث ثقافي")
    run = run_on(add_corpus(FRENCH, kind="comparable"))
    assert (run.kind, run.target_language) == ("source", "ar")
    assert offered(chief, "patrimoine culturel") == [("تراث ثقافي", "Reference")]
    card = chief.get("card", card=run.cards.get(text="patrimoine culturel").pk).context["cards"][0]
    assert "patrimoine culturel" in card.targets[0].examples[0].source.text
    progress = chief.get("dashboard").context
    assert sum(band.waiting for band in progress["bands"]) == run.found
    assert progress["worthwhile_cards"] > 0


def test_a_bank_starts_with_one_language_and_its_cards_gain_the_second(bank, add_corpus, run_on, chief, entries, api):
    change_settings(bank, {"languages": ["fr"]})
    with pytest.raises(UserError, match="one language"):
        add_corpus(FRENCH, kind="comparable")
    corpus = add_corpus(FRENCH, kind="source")
    terms = ["patrimoine culturel", "patrimoine", "culture"]
    run_on(corpus, terms=terms)
    chief.url = lambda name: f"/banks/{bank.slug}/review/{name}/?pair=fr:"
    chief.decide("patrimoine", "تراث", status=422)
    chief.decide("patrimoine", action="untranslated")
    chief.decide("culture", action="do-not-translate")
    assert entries() == [["patrimoine"], ["culture"]]
    exported = chief.client.get(f"/banks/{bank.slug}/export/download/?format=tbx3").getvalue()
    assert exported.count(b"<langSec") == 2
    assert "two languages" in json.dumps(api(chief.user, "POST", "exports/", {"format": "deepl"}, 400))

    change_settings(bank, {"languages": ["fr", "ar"]})
    chief.decide("patrimoine culturel", "تراث ثقافي")  # from the page that was open
    assert entries()[-1] == ["patrimoine culturel", "تراث ثقافي"]
    assert run_on(corpus, terms=terms).withheld == {"settled": 3}


def test_source_text_does_not_push_out_a_card_that_has_proposals(bank, add_corpus, run_on, finish_run):
    finish_run({"patrimoine": {"تراث": 0.9}})
    run = run_on(add_corpus(FRENCH, kind="source"), terms=["patrimoine", "culture"])
    assert run.withheld == {"outranked": 1}
    finish_run({"culture": {"ثقافة": 0.9}})
    assert [card.proposals.count() for card in bank.cards.shown()] == [1, 1]


def test_a_kept_term_teaches_no_pair_and_comes_back_with_a_translation(bank, finish_run, amel, entries, state):
    finish_run({"minaret": {"مئذنة": 0.2}})
    amel.undo(amel.decide("minaret", action="untranslated"))
    assert entries() == []
    amel.decide("minaret", "قبة")
    amel.decide("minaret", action="untranslated")
    amel.decide("minaret", action="untranslated")
    assert entries() == [["minaret"]]
    assert [decision.verdict for decision in decisions_for(bank, "fr", "ar")] == ["wrong-translation"]
    finish_run({"minaret": {"مئذنة": 0.9}})
    assert state("minaret") == "pending"
    amel.decide("minaret", "مئذنة")
    assert entries() == [["minaret", "مئذنة"]]


def test_longer_terms_tell_how_a_part_is_translated(reference, admin, finish_run, chief):
    enter(reference, admin, fr="pompe", ar="أبهة")
    enter(reference, admin, fr="four solaire", ar="فرن شمسي")
    enter(reference, admin, fr="vague solaire", ar="موجة شمسية")
    enter(reference, admin, fr="pompe à air", ar="مضخة هواء")
    finish_run({"pompe solaire": {}, "solaire": {}, "pompe solaire-diesel": {}})
    assert (offered(chief, "solaire"), offered(chief, "pompe solaire-diesel")) == ([("شمسي", "Pieced together")], [])
    assert [text for text, _origin in offered(chief, "pompe solaire")] == ["مضخة شمسية", "أبهة شمسية"]


def test_a_word_does_not_get_the_translation_of_its_constant_companion(reference, admin, finish_run, chief):
    enter(reference, admin, fr="force électromotrice", ar="قوة دافعة كهربائية")
    enter(reference, admin, fr="force électromotrice induite", ar="قوة محركة مستحثة")
    finish_run({"électromotrice": {}})
    assert offered(chief, "électromotrice") == []


def test_the_banks_own_entries_are_pieced_together_with_no_reference(bank, admin, finish_run, amel):
    enter(bank, admin, fr="pompe", ar="مضخة")
    enter(bank, admin, fr="eau", ar="ماء")
    finish_run({"pompe à eau": {}})
    assert offered(amel, "pompe à eau") == [("مضخة الماء", "Pieced together")]


WORDS = {
    "ar": {"pompe": "مضخة", "eau": "ماء", "énergie": "طاقة", "solaire": "شمسي", "moteur": "محرك", "balai": "فرشاة"},
    "en": {"pompe": "pump", "eau": "water", "énergie solaire": "solar energy", "stockage": "storage"},
    "fr": {"water": "eau", "level": "niveau", "solar": "solaire", "energy": "énergie"},
}


@pytest.mark.parametrize(
    ("term", "source", "target", "expected"),
    [
        ("pompe à eau", "fr", "ar", ["مضخة الماء"]),
        ("énergie solaire", "fr", "ar", ["طاقة شمسية"]),
        ("moteur sans balai", "fr", "ar", []),
        ("pompe à chaleur", "fr", "ar", []),
        ("pompe à eau", "fr", "en", ["water pump"]),
        ("stockage de l'énergie solaire", "fr", "en", ["solar energy storage"]),
        ("water level", "en", "fr", ["niveau d'eau"]),
        ("level of water", "en", "fr", ["niveau d'eau"]),
        ("solar energy", "en", "fr", ["énergie solaire"]),
    ],
)
def test_parts_are_put_together_in_the_targets_order(term, source, target, expected):
    found = assemble(term, source, target, lambda part: [WORDS[target][part]] if part in WORDS[target] else [])
    assert [one.text for one in found] == expected


def test_extract_translates_from_a_glossary(tmp_path, monkeypatch):
    monkeypatch.setattr(extract, "encoder_apart", lambda name: nullcontext(Encoder(name)))
    text, seeds, out = (tmp_path / name for name in ("notes.txt", "seeds.tsv", "out.tsv"))
    text.write_text("\n".join(FRENCH["notes.txt"]))
    seeds.write_text("fr\tar\npatrimoine\tتراث\nculturel\tثقافي\n")
    extract.configure(parser := argparse.ArgumentParser())
    extract.run(parser.parse_args(map(str, [text, "--from", "fr", "--to", "ar", "--seeds", seeds, "-o", out])))
    rows = {
        row["source"]: (row["target"], row["evidence"])
        for row in csv.DictReader(StringIO(out.read_text()), delimiter="\t")
    }
    assert rows["patrimoine"] == ("تراث", "in the glossary")
    assert rows["patrimoine culturel"] == ("تراث ثقافي", "pieced together")
