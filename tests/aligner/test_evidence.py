import itertools
import random

import numpy as np
import pytest
import torch
from scipy import sparse

from aligner.arithmetic import sigmoid
from aligner.encoder import linear
from aligner.evidence.competition import free_odds
from aligner.evidence.composition import Cells, Lexicon, strength
from aligner.evidence.links import word_links
from aligner.evidence.pairs import Pairs, group_ranks, lead
from aligner.evidence.phrases import Phrases, readable
from aligner.evidence.search import nearest, sparse_nearest, sparse_products
from aligner.evidence.spelling import Spelling
from aligner.proposers.vocabulary import in_own_language
from aligner.records import Side
from aligner.text.corpus import analyze


def diagonal(size):
    return Pairs(np.arange(size), np.arange(size))


def test_terms_are_read_without_marks_and_with_their_accents():
    assert readable("مُعَامِـل", "ar") == "معامل"
    assert readable("LITTERATURE ETRANGERE", "fr") == "littérature étrangère"
    assert readable("Test ADN", "fr") == "test ADN"


def test_ranks_and_leads_within_groups():
    groups, values = np.array([0, 0, 0, 1, 2, 2]), np.array([1.0, 5.0, 3.0, 2.0, 4.0, 4.0])
    assert group_ranks(groups, values).tolist() == [2, 0, 1, 0, 0, 1]
    assert lead(groups, values).tolist() == [-4, 2, -2, 2, 0, 0]


def test_sparse_search_agrees_with_the_full_product(monkeypatch):
    monkeypatch.setattr("aligner.threads.WORTH_THREADS", 10)
    left, right = (sparse.random_array((40, 30), density=0.3, rng=seed, format="csr") for seed in (1, 2))
    full = (left @ right.T).toarray()
    pairs, values = sparse_nearest(left, right, 3)
    assert np.allclose(values, np.sort(full)[:, :-4:-1].ravel())
    assert np.allclose(sparse_products(left, right, pairs), full[pairs.source, pairs.target])


@pytest.mark.parametrize("precision", [None, linear.Float16, linear.Int8, linear.fastest()])
def test_dense_search_agrees_with_the_full_product_in_any_precision(precision, monkeypatch):
    if precision is linear.Int8 and linear.fastest() in (linear.Float32, linear.Float16):
        pytest.skip("eight-bit products are for x86 processors")
    if precision:

        class SmallMemory(precision):
            def __call__(self, rows):
                if len(rows) > 7:
                    raise torch.OutOfMemoryError
                return super().__call__(rows)

        monkeypatch.setattr("aligner.evidence.search.WORTH_TORCH", 0)
        monkeypatch.setattr(linear, "fastest", lambda: SmallMemory)
    random = np.random.default_rng(0)
    queries, items, penalty = (random.standard_normal(shape, np.float32) for shape in ((40, 9), (200, 9), 200))
    full = queries @ items.T - penalty
    values, places = nearest(queries, items, 20, penalty)
    assert np.array_equal(places, np.argsort(-full)[:, :20])
    assert np.allclose(values, np.take_along_axis(full, places, 1), atol=1e-5)


@pytest.mark.parametrize("gpu", [None, torch.device("cpu")], ids=["numpy", "as on a GPU"])
def test_competition_gives_the_true_chances_of_a_chain_of_rivals(gpu, monkeypatch):
    monkeypatch.setattr("aligner.evidence.competition.gpu_for", lambda _: gpu)
    edges, scores = [(0, 0), (1, 0), (1, 1), (2, 1)], np.array([2.0, 3.0, 1.0, -1.0])
    totals = np.zeros(len(edges) + 1)
    for taken in itertools.product((False, True), repeat=len(edges)):
        chosen = list(itertools.compress(edges, taken))
        if len({s for s, _ in chosen}) == len({t for _, t in chosen}) == len(chosen):
            totals += np.exp(scores[list(taken)].sum()) * np.array([*taken, 1])
    assert np.allclose(sigmoid(scores + sum(free_odds(Pairs.of(edges), scores))), totals[:-1] / totals[-1])


def test_spelling_sees_through_scripts():
    french = ["hydrogène", "polymère", "voiture", "moskva"]
    for others in (["الهيدروجين", "بوليمر", "سيارة", "موسكفا"], ["гидроген", "полимер", "машина", "москва"]):
        scores = Spelling(french, others).scores(diagonal(4))
        assert scores[2] < 0 < scores[[0, 1, 3]].min()


def test_spelling_learns_a_correspondence_that_romanisation_lacks():
    draw = random.Random(0)
    words = ["".join(draw.choice("bdlmnrst") + draw.choice("aio") for _ in range(4)) for _ in range(300)]
    respelled = [word.replace("m", "ж") for word in words]
    model = Spelling([*words, "mamimo"], [*respelled, "жaжiжo"])
    unseen = Pairs.of([(300, 300)])
    before = model.scores(unseen)[0]
    model.learn(diagonal(300), np.ones(300))
    assert before < 0 < 4 < model.scores(unseen)[0]


def test_the_lexicon_vouches_for_other_terms_but_not_for_the_pair_that_taught_it():
    source = Phrases(["brake disc", "brake pad", "brake fluid", "oil pump", "brake pedal"], "en")
    target = Phrases(
        ["disque de frein", "plaquette de frein", "liquide de frein", "pompe à huile", "pédale de frein"], "fr"
    )
    taught = Cells(source, target, diagonal(4))
    lexicon = Lexicon.fitted(taught, np.full(len(taught.pair), 0.3), np.ones(4))
    cells = Cells(source, target, Pairs.of([(4, 4), (3, 3), (4, 3)]))
    new, own, wrong = cells.best(strength(*lexicon.support(cells)))
    assert new > 0.6
    assert own < 0.01
    assert wrong == 0


def test_words_are_linked_across_a_change_of_order():
    nouns = {"pump": "pompe", "valve": "vanne", "wheel": "roue", "chain": "chaîne", "lamp": "lampe"}
    colours = {"red": "rouge", "green": "verte", "black": "noire", "blue": "bleue"}
    phrases = list(itertools.product(colours, nouns))
    source = analyze(Side("en", [f"the {colour} {noun}" for colour, noun in phrases]), None)
    target = analyze(Side("fr", [f"la {nouns[noun]} {colours[colour]}" for colour, noun in phrases]), None)
    links = word_links(source, target)
    assert all(set(links.of(n)) - {(0, 0)} == {(1, 2), (2, 1)} for n in range(len(phrases)))


def test_an_english_abstract_in_a_french_thesis_is_left_out():
    texts = ["Le rotor tourne avec le vent.", "The rotor turns with the wind.", "Rotor Darrieus"]
    assert in_own_language(Side("fr", texts), "ar").texts == [texts[0], "", texts[2]]
