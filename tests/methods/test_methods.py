from dataclasses import replace

import numpy as np
import pytest

from aligner.encoder import MINILM, Encoder
from aligner.errors import UserError
from aligner.methods import METHODS, check, encoders, transliterator, vectors
from aligner.methods.units import mutual_information
from aligner.monitor import Monitor
from aligner.pipeline import align
from aligner.ranking.learning import rerank
from aligner.records import Decision, Kind, Request, Side, Verdict
from termbank.cli.main import main
from termbank.sample import CORPUS

CLEARLY_ABOVE_CHANCE = 0.4  # of thirty targets
FROM_TEXT = [name for name, method in METHODS.items() if method.text and name != "boe"]


class Remembering(Monitor):
    """Keeps the stages, as a resumed run does."""

    def __init__(self):
        self.saved, self.heard = {}, set()

    def progress(self, stage, fraction=0.0):
        self.heard.add(stage)

    def stage(self, name, compute):
        if name not in self.saved:
            self.saved[name] = compute()
        return self.saved[name]


@pytest.fixture(scope="module")
def monitor():
    return Remembering()


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    monkeypatch.setattr(vectors, "WORDS_TO_TRAIN_ON", (150_000, 150_000))
    monkeypatch.setattr(transliterator, "MOST_STEPS", 200)


def propose(request, monitor=None):
    return align(request, Encoder(MINILM), monitor or Monitor())


def rows(cards):
    return [(card.source.text, p.target.text, p.confidence) for card in cards for p in card.proposals]


@pytest.mark.parametrize("method", FROM_TEXT)
def test_a_distributional_method_beats_chance(method, world, monitor):
    general = world.texts(seed=5) if METHODS[method].general == "needed" else None
    cards = propose(world.lists(method, corpus=world.texts(), general=general), monitor)
    assert world.accuracy(cards) > CLEARLY_ABOVE_CHANCE


@pytest.mark.parametrize("method", ["gsa", "ssa", "cbow"])
def test_a_general_corpus_makes_up_for_a_short_text(method, world):
    request = world.lists(method, corpus=world.texts(30), general=world.texts(seed=5))
    assert world.accuracy(propose(request)) > world.accuracy(propose(replace(request, method="sa", general=None))) + 0.2


def test_comparable_text_gives_cards_with_examples(world):
    terms = [source for source, _ in world.asked]
    request = Request(Kind.COMPARABLE, *world.texts(), terms=[*terms, "absent"], seeds=world.seeds, method="sa")
    cards = propose(request)
    assert world.accuracy(cards) > 0.2  # of 120 targets
    assert cards[0].source.text in request.source.texts[cards[0].segments[0]]
    assert rows(cards)[0][1][:5] in request.target.texts[cards[0].proposals[0].segments[0]]
    assert (cards[-1].source.text, cards[-1].proposals) == ("absent", [])


@pytest.mark.parametrize("method", ["labse", "mbert", "minilm"])
def test_an_encoder_method_ranks_by_its_own_models_cosine(method, monkeypatch):
    monkeypatch.setattr(encoders, {"labse": "LABSE", "mbert": "MBERT", "minilm": "ENGLISH_MINILM"}[method], MINILM)
    french, english = ["chien", "maison", "voiture", "soleil", "livre"], ["dog", "house", "car", "sun", "book"]
    request = Request(Kind.LISTS, Side("fr", french), Side("en", sorted(english)), method=method, top=1)
    found = sorted(rows(align(request, Encoder("a model that must not be loaded"))), key=lambda r: french.index(r[0]))
    assert [target for _, target, _ in found] == english
    cosines = (Encoder(MINILM).encode(french) * Encoder(MINILM).encode(english)).sum(axis=1)
    assert [confidence for *_, confidence in found] == pytest.approx(cosines, abs=1e-3)


@pytest.fixture(scope="module")
def spelling_monitor():
    return Remembering()


@pytest.mark.parametrize("method", ["translit", "translit-mining"])
def test_transliteration_is_learned_from_a_mixed_dictionary(method, world, names, spelling_monitor):
    named = replace(world, pairs=names)
    cards = propose(named.lists(method, seeds=named.seeds + world.seeds), spelling_monitor)
    assert named.accuracy(cards) > 0.6
    (model,) = spelling_monitor.saved.values()
    assert len(set(model.kept) & set(world.seeds)) < 0.5 * len(world.seeds)
    assert len(set(model.kept) & set(named.seeds)) > 0.9 * len(named.seeds)


def test_the_classifier_takes_meaning_for_words_and_spelling_for_names(world, names):
    both = replace(world, pairs=world.pairs + names)
    cards = propose(both.lists("boe", corpus=world.texts()))
    assert world.accuracy(cards) > CLEARLY_ABOVE_CHANCE
    assert replace(world, pairs=names).accuracy(cards) > CLEARLY_ABOVE_CHANCE


@pytest.fixture(scope="module")
def heritage():
    french, arabic = zip(*(line.split("\t") for line in CORPUS.read_text("utf-8").splitlines()), strict=True)
    return Request(Kind.PARALLEL, Side("fr", list(french)), Side("ar", list(arabic))), Remembering()


@pytest.mark.parametrize("method", ["regions", "dice"])
def test_aligned_regions_pair_words_and_collocations_within_a_category(method, heritage):
    request, monitor = heritage
    cards = propose(replace(request, method=method), monitor)
    first = {card.source.text: card.proposals[0].target.text for card in cards}
    found = [first[term].replace("ال", "") for term in ("musée", "mosquée", "patrimoine culturel")]
    assert found == ["متحف", "مسجد", "تراث ثقافي"]
    assert not [p for card in cards for p in card.proposals if {card.source.pos, p.target.pos} == {"noun", "verb"}]


def test_category_shifts_are_listed_and_counted(heritage):
    request, monitor = heritage
    cards = propose(replace(request, method="category-shifts"), monitor)
    kinds = [(card.source.pos, card.proposals[0].target.pos) for card in cards]
    assert all(source != target for source, target in kinds)
    card = cards[kinds.index(("verb", "noun"))]
    count = sum(source == "verb" and target.endswith("noun") for source, target in kinds)
    assert card.proposals[0].reasons[1] == f"verb → noun: {count} of {len(cards)} shifts"


def test_mutual_information_is_the_papers_formula():
    assert mutual_information(8, np.array([16, 32]), 4096) == pytest.approx(np.log2(8 * 4096 / (16 * 32)))


def test_coals_extracts_the_fields_terms_before_stray_words(tmp_path):
    field = ["turbine", "rotor", "blade", "nacelle", "gearbox"]
    stray = ["friend", "house", "family", "school", "money"]
    lines = [
        f"The {words[n % 5]} has a {words[(n + 1 + n // 5 % 4) % 5]}."
        for words, count in ((field, 60), (stray, 10))
        for n in range(count)
    ]
    (tmp_path / "wind.txt").write_text("\n".join(lines))
    assert main(["extract", f"{tmp_path}/wind.txt", "--from", "en", "--method", "coals", "-o", f"{tmp_path}/out"]) == 0
    assert {line.split("\t")[0] for line in (tmp_path / "out").read_text().splitlines()[1:6]} == set(field)


def test_the_users_own_vectors_need_no_text(world, tmp_path):
    random = np.random.default_rng(0)
    table = random.normal(size=(len(world.pairs), 20))
    turned = table @ np.linalg.qr(random.normal(size=(20, 20)))[0]
    paths = tmp_path / "en.vec", tmp_path / "ru.vec"
    for side, values in enumerate((table, turned)):
        lines = (" ".join([pair[side], *map(str, row)]) for pair, row in zip(world.pairs, values, strict=True))
        paths[side].write_text(f"{len(values)} 20\n" + "\n".join(lines), "utf-8")
    for method in ("cbow", "csls", "fasttext-seq2seq"):
        assert world.accuracy(propose(world.lists(method, vectors=paths))) > 0.9
    paths[1].write_text("not vectors at all")
    with pytest.raises(UserError, match=r"ru\.vec is not in word2vec's format"):
        propose(world.lists("csls", vectors=paths))


def test_a_run_is_repeatable_and_reports_its_training(world):
    request, monitor = world.lists("fasttext-seq2seq", corpus=world.texts(100)), Remembering()
    assert rows(propose(request, monitor)) == rows(propose(request))
    assert {"Training source fastText vectors", "Training the encoder–decoder"} <= monitor.heard


def test_decisions_drop_rejected_pairs_and_change_no_score(world, monitor):
    request = world.lists("sa", corpus=world.texts())
    cards = propose(request, monitor)
    (source, target, _), *rest = rows(cards)
    decisions = [Decision(source, target, Verdict.WRONG_TRANSLATION)]
    after = rows(propose(replace(request, decisions=decisions), monitor))
    assert set(rest) <= set(after)
    assert (source, target) not in {row[:2] for row in after}
    accepted = [Decision(*row[:2], Verdict.ACCEPT) for row in rest[::3]]
    assert rows(rerank(cards, accepted, "en", "ru")) == rows(cards)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("regions", {}, "needs parallel text, not term lists"),
        ("translit", {"seeds": [("a", "б")]}, "at least 20 seed pairs .it has 1;"),
        ("cbow", {}, r"needs text to train on \(--corpus\) or word vectors"),
        ("gsa", {"seeds": []}, "seed pairs .*, text to train on .* and a general corpus"),
        ("labse", {"general": (Side("en", []), Side("ru", []))}, "would not use the general corpus"),
        ("sa", {"vectors": ("a", "b")}, "takes no word vectors"),
        ("word2vec", {}, "There is no method named 'word2vec'; choose from auto, labse"),
    ],
)
def test_a_method_says_what_it_needs(method, options, message, world):
    with pytest.raises(UserError, match=message):
        check(world.lists(method, **options), name_options=True)


def test_seeds_that_the_text_lacks_are_refused_before_training(world, names):
    monitor = Remembering()
    with pytest.raises(UserError, match="but 0 of the 200 do"):
        propose(world.lists("csls", corpus=world.texts(100), seeds=names), monitor)
    assert not any(stage.startswith("Training") for stage in monitor.heard)
