"""The company that terms keep in comparable text, carried across by the lexicon that the run has induced."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from aligner.evidence.pairs import Evidence, Pairs
from aligner.evidence.phrases import Phrases
from aligner.evidence.search import sparse_products, unit_rows
from aligner.text.corpus import AnalyzedText
from aligner.text.lemmas import lemma, stem
from aligner.text.tags import CONTENT

WINDOW = 3  # content words on each side


def neighbour_counts(
    text: AnalyzedText, spans: Sequence[np.ndarray], columns: np.ndarray, width: int
) -> sparse.csr_array:
    """For each term's spans, how often each column's word stands near. `columns` has one for each token, or -1."""
    content = np.flatnonzero(np.isin(text.tag, CONTENT))
    terms = np.repeat(np.arange(len(spans)), [len(each) for each in spans])
    first, last = np.concatenate([np.zeros((0, 2), np.int64), *spans]).T
    before, after = np.searchsorted(content, np.stack([first, last])) - np.array([[1], [0]])
    counts = sparse.csr_array((len(spans), width), dtype=np.float32)
    for places in (*(before - step for step in range(WINDOW)), *(after + step for step in range(WINDOW))):
        inside = np.flatnonzero((places >= 0) & (places < len(content)))
        tokens = content[places[inside]]
        near = (text.text_number[tokens] == text.text_number[first[inside]]) & (columns[tokens] >= 0)
        counts += Pairs(terms[inside[near]], columns[tokens[near]]).matrix(np.ones(near.sum()), counts.shape)
    return counts


def token_words(text: AnalyzedText, phrases: Phrases) -> np.ndarray:
    """Each token's place among the phrases' words, or -1."""

    def place(form: str) -> int:
        # No stemmer takes a broken plural to its singular.
        stems = (stem(word, text.language) for word in (form, lemma(form, text.language)))
        return next((phrases.stems[each] for each in stems if each in phrases.stems), -1)

    return np.array([place(form.lower()) for form in text.forms], np.int64)[text.form]


def associations(counts: sparse.csr_array) -> sparse.csr_array:
    """Positive mutual information, discounted for rare meetings."""
    cells = counts.tocoo()
    rows, columns = counts.sum(axis=1), counts.sum(axis=0) ** 0.75
    information = np.log(cells.data * columns.sum() / (rows[cells.row] * columns[cells.col])).clip(0)
    return Pairs(cells.row, cells.col).matrix(information * np.log1p(cells.data), counts.shape)


def context_evidence(
    source: sparse.csr_array, target: sparse.csr_array, lexicon: sparse.csr_array, pairs: Pairs
) -> Evidence:
    translatable = sparse.diags_array((lexicon.sum(axis=0) > 0).astype(np.float32))
    carried, own = unit_rows(associations(source) @ lexicon), unit_rows(associations(target) @ translatable)
    cosines = sparse_products(carried, own, pairs)
    # A common term is near everything, so a cosine counts by how far it exceeds the two terms' usual ones.
    usual = (carried @ own.mean(axis=0))[pairs.source] * (own @ carried.mean(axis=0))[pairs.target]
    expected = usual / max(float(carried.mean(axis=0) @ own.mean(axis=0)), 1e-6)
    return {"contexts": cosines, "contexts_gain": np.log((cosines + 0.03) / (expected + 0.03))}
