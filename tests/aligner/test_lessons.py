"""Seeds in an invented language, of which no encoder knows a word."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from aligner.encoder import MINILM
from aligner.lessons import study
from aligner.lessons.checking import check, held_back
from aligner.lessons.sample import closest, near
from aligner.lessons.shelf import FileShelf
from aligner.monitor import Monitor
from aligner.pipeline import align
from aligner.ranking.learning import finished
from aligner.records import Card, Kind, Proposal, Request, Side, Term
from termbank.cli.main import main

_draw = random.Random(0)
WORDS = {
    "".join(_draw.choices("bdgklmnprstaeiou", k=6)): "".join(_draw.choices("бгджзлфцчшыюя", k=5)) for _ in range(90)
}
_PAIRS = [(f"{a} {b}", f"{WORDS[b]} {WORDS[a]}") for a in WORDS for b in WORDS if a < b]
_draw.shuffle(_PAIRS)
SEEDS, ASKED = _PAIRS[:600], dict(_PAIRS[600:640])
LISTS = Request(Kind.LISTS, Side("en", list(ASKED)), Side("ru", sorted(ASKED.values())))


class Shelf:
    def __init__(self, data=b""):
        self.data, self.writes = data, 0

    def read(self):
        return self.data

    def write(self, data):
        self.data, self.writes = data, self.writes + 1


class Listener(Monitor):
    def learned(self, gain):
        self.gain = gain


def right(cards):
    return [
        card.confidence for card in cards if card.proposals and card.proposals[0].target.text == ASKED[card.source.text]
    ]


@pytest.fixture(scope="module")
def kept(encoder):
    study.study(SEEDS, replace(LISTS, shelf=(shelf := Shelf())), encoder, Monitor())
    return shelf.data


def test_the_space_alone_teaches_words_that_the_encoder_does_not_know(encoder, kept, monkeypatch):
    monkeypatch.setattr("aligner.ranking.pool.MOST_TEACHING", 0)
    taught = right(align(replace(LISTS, seeds=SEEDS, shelf=Shelf(kept)), encoder, listener := Listener()))
    assert len(right(align(LISTS, encoder))) < 15
    assert len(taught) > 32
    gain = listener.gain
    assert (gain.seeds, gain.weight) == (600, 0.9)
    assert gain.before < 0.2 < 0.6 < gain.after


def test_of_many_seeds_the_encoder_reads_only_the_commoner_words_and_the_held_back_terms(encoder, monkeypatch):
    read, encode = [], encoder.encode
    monkeypatch.setattr("aligner.lessons.skimming.MOST_READ", 80)
    monkeypatch.setattr(encoder, "encode", lambda texts, *rest: read.extend(texts) or encode(texts, *rest))
    gain = study.learn(SEEDS, ("en", "ru"), encoder, Monitor()).gain
    assert Counter(len(text.split()) for text in read) == {1: 2 * 80, 2: 2 * gain.held_back}
    assert gain.before < 0.2 < 0.6 < gain.after


def test_the_seeds_words_guide_the_links_of_parallel_text(encoder, kept):
    words = list(WORDS)[:40]
    sentences = [words[start : start + 4] for start in range(0, len(words), 4)]
    source = Side("en", [" ".join(each) for each in sentences])
    target = Side("ru", [" ".join(sorted(WORDS[word] for word in each)) for each in sentences])
    request = Request(Kind.PARALLEL, source, target, terms=words)

    def found(request):
        return sum(WORDS[c.source.text] == p.target.text for c in align(request, encoder) for p in c.proposals[:1])

    assert found(replace(request, seeds=SEEDS, shelf=Shelf(kept))) > found(request) + 10


@pytest.mark.parametrize(
    ("seeds", "writes"),
    [(SEEDS[::-1], 0), (SEEDS[2:] + _PAIRS[-3:], 0), (SEEDS[:300], 1), (SEEDS + _PAIRS[-20:], 1)],
    ids=["reordered", "a few changed", "many gone", "many new"],
)
def test_a_lesson_is_kept_until_more_than_a_few_seeds_change(encoder, kept, seeds, writes):
    lesson = study.study(seeds, replace(LISTS, shelf=(shelf := Shelf(kept))), encoder, Monitor())
    assert (shelf.writes, lesson.gain.seeds) == (writes, len(seeds) if writes else 600)


def test_a_damaged_lesson_or_one_of_another_model_is_learned_anew(encoder, kept, monkeypatch):
    study.study(SEEDS, replace(LISTS, shelf=(shelf := Shelf(kept[:-100]))), encoder, Monitor())
    monkeypatch.setattr(study, "fingerprint", lambda name: "another")
    study.study(SEEDS, replace(LISTS, shelf=shelf), encoder, Monitor())
    assert shelf.writes == 2


def test_a_kept_lesson_holds_no_words(kept):
    assert not any(
        word.encode(code) in kept for word in [*WORDS, *WORDS.values()][::9] for code in ("utf-8", "utf-32-le")
    )


def test_a_hurried_run_takes_a_lesson_that_its_seeds_still_cover_and_learns_no_space(encoder, kept):
    request = replace(LISTS, shelf=(shelf := Shelf(kept)), hurried=True)
    assert study.study(_PAIRS[:900], request, encoder, Monitor()).readings
    assert not study.study(_PAIRS[100:900], request, encoder, Monitor()).readings
    assert not shelf.writes


def test_a_space_that_does_not_help_gets_no_weight():
    noise, true = np.random.default_rng(0).standard_normal((2, 200, 200), np.float32) / 10, np.eye(200, dtype=bool)
    weight, before, after = check(noise[0] + np.float32(0.3) * true, noise[1], true)
    assert (weight, after) == (0, before)
    weight, before, after = check(noise[0] + np.float32(0.2) * true, noise[1] + np.float32(0.2) * true, true)
    assert 0.4 <= weight <= 0.6 and after > before


def test_all_the_pairs_of_a_source_are_held_back_together():
    sources = [source for source, _ in SEEDS]
    held = held_back([*sources, *map(str.title, sources)]).reshape(2, -1)
    assert held[0].sum() == 120 and (held[0] == held[1]).all()


def test_seeds_of_another_subject_change_nothing(encoder):
    lists = Request(Kind.LISTS, Side("en", ["oil pump", "battery", "sheep"]), Side("ru", ["масляный насос", "батарея"]))
    assert align(replace(lists, seeds=SEEDS[:200]), encoder) == align(lists, encoder)


@pytest.mark.parametrize(("odds", "own", "first"), [(3.0, False, "насос"), (1.0, False, "помпа"), (3.0, True, "помпа")])
def test_only_the_banks_own_pair_outranks_what_the_text_plainly_says(odds, own, first):
    seeds, evidence = [("pump", "помпа")], {"насос": {"odds": odds}, "помпа": {"odds": -4.0, "known": 1.0}}
    card = Card(Term("pump"), [Proposal(Term(text), 0.5, [], signals) for text, signals in evidence.items()])
    request = replace(LISTS, seeds=seeds, own_seeds=seeds if own else None)
    assert finished([card], request)[0].proposals[0].target.text == first


def test_the_seeds_of_the_runs_subject_are_picked_out():
    others = [("fuel tank", "топливный бак"), ("时间", "время")]
    seeds = [*SEEDS[:20], ("water pumps", "водяной насос"), *others, ("水泵", "водяной насос")]
    sides = ["oil pump", "water", "泵", "水"], ["масляный насос", "водяной"]
    request = Request(Kind.LISTS, Side("en", sides[0]), Side("ru", sides[1]))
    assert closest(seeds, request, 2) == near(seeds, *sides) == [seeds[-1], seeds[20]]


def test_the_command_says_the_gain_and_keeps_the_lesson_for_that_file_alone(tmp_path, capsys, kept):
    files = {"en.txt": ASKED, "ru.txt": ASKED.values(), "seeds.tsv": ["en\tru", *map("\t".join, SEEDS)]}
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    source, target, seeds = (str(tmp_path / name) for name in files)
    options = ["--from", "en", "--to", "ru", "--encoder", MINILM, "--seeds", seeds, "-o", str(tmp_path / "out.tsv")]
    said = []
    for _ in range(2):
        assert main(["align", "lists", source, target, *options]) == 0
        said.append(capsys.readouterr().err)
    assert ["Learning from the seeds" in each for each in said] == [True, False]
    assert all("Learned from 600 seeds. Of 120 terms held back" in each for each in said)
    assert not FileShelf(tmp_path / "other.tsv", "en", "ru").read()
