import tracemalloc

import numpy as np
import pytest

from aligner.encoder import MINILM, Encoder
from aligner.errors import UserError
from aligner.sentence_alignment import align_sentences
from aligner.sentence_alignment.sentences import align_vectors
from termbank.formats.sides import parallel_sides
from tests.importing.builders import STORY

FRENCH, ARABIC = ([pair[side] for pair in STORY] for side in (0, 1))


def test_joined_and_omitted_sentences_are_found():
    source = [FRENCH[0], " ".join(FRENCH[1:3]), *FRENCH[3:]]
    target = [*ARABIC[:5], " ".join(ARABIC[5:7]), ARABIC[7], *ARABIC[9:]]
    links = [(list(first), list(second)) for first, second in align_sentences(source, target, Encoder(MINILM))]
    assert links == [
        ([0], [0]),
        ([1], [1, 2]),
        ([2], [3]),
        ([3], [4]),
        ([4, 5], [5]),
        ([6], [6]),
        ([7], []),
        ([8], [7]),
        ([9], [8]),
        ([10], [9]),
    ]


def aligned_with_a_gap(length):
    """The translation lacks a fifth of the original, in one piece."""
    chance = np.random.default_rng(0)
    source = chance.standard_normal((length, 64), np.float32)
    kept = [*range(length // 5), *range(2 * length // 5, length)]
    target = source[kept] + 0.5 * chance.standard_normal((len(kept), 64), np.float32)
    source, target = (side / np.linalg.norm(side, axis=1, keepdims=True) for side in (source, target))
    tracemalloc.start()
    links = align_vectors(source, target, np.full(length, 80.0), np.full(len(kept), 80.0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [list(first) for first, second in links if second] == [[at] for at in kept]
    return peak


def test_a_long_omission_is_crossed_and_memory_grows_linearly():
    assert aligned_with_a_gap(450) < 4 * aligned_with_a_gap(150)


def test_a_folder_of_translated_documents_is_paired_by_content(save):
    save("docs/a.txt", " ".join(FRENCH[:6]))
    save("docs/b.md", " ".join(FRENCH[6:]))
    save("docs/x.txt", " ".join(ARABIC[6:]))
    folder = save("docs/y.html", "<p>" + " ".join(ARABIC[:6])).parent
    source, target = parallel_sides([folder], "fr", "ar", encoder=Encoder(MINILM))
    assert list(zip(source.texts, target.texts, strict=True)) == STORY


def test_unrelated_documents_are_not_paired_for_their_names(save):
    paths = [save("report_fr.md", " ".join(FRENCH[:6])), save("report_ar.md", " ".join(ARABIC[6:]))]
    with pytest.raises(UserError, match="no file given translates it"):
        parallel_sides(paths, "fr", "ar", lambda _: None, encoder=Encoder(MINILM))
