import numpy as np
import pytest
import torch

from aligner.encoder import MINILM, Encoder, download
from aligner.errors import UserError
from aligner.monitor import Monitor

TEXTS = ["frein", "قرص الفرامل", "système de freinage à air comprimé", "тормоз", "frein", "pH"]


def test_vectors_are_those_of_the_library(encoder):
    from sentence_transformers import SentenceTransformer

    expected = SentenceTransformer(str(download.model_folder(MINILM, Monitor()))).encode(
        TEXTS, normalize_embeddings=True
    )
    assert (encoder.encode(TEXTS) * expected).sum(axis=1).min() > 0.999


def test_each_distinct_text_is_computed_once(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("TERMBANK_HOME", str(tmp_path))
    computed = []

    class Counting(Encoder):
        def compute(self, texts, monitor):
            computed.extend(texts)
            return super().compute(texts, monitor)

    first = Counting(MINILM).encode(TEXTS)
    again = Counting(MINILM).encode([*TEXTS, "embrayage"])
    assert sorted(computed) == sorted({*TEXTS, "embrayage"})
    assert np.array_equal(first, again[:-1])
    assert b"embrayage" not in next((tmp_path / "cache").glob("vectors-*")).read_bytes()


def test_batches_shrink_when_memory_runs_out(encoder, monkeypatch):
    network, texts = encoder.load(), [f"terme {n}" for n in range(10, 50)]
    expected = encoder.compute(texts)

    def small_memory(_module, inputs):
        if len(inputs[0]["input_ids"]) > 6:
            raise torch.OutOfMemoryError

    monkeypatch.setattr(network, "batch_tokens", 1024)
    with network.model.register_forward_pre_hook(small_memory):
        vectors = encoder.compute(texts)
    assert network.batch_tokens < 64
    assert (vectors * expected).sum(axis=1).min() > 0.999


def test_words_get_vectors_that_depend_on_their_sentence(encoder):
    river, money, empty = encoder.word_vectors([["the", "river", "bank"], ["a", "bank", "loan", "today"], []], layer=4)
    assert (len(river), len(money), len(empty)) == (3, 4, 0)
    assert not np.allclose(river[2], money[1], atol=0.05)


def test_a_folder_with_pickled_weights_only_is_refused(tmp_path):
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    with pytest.raises(UserError, match="safetensors"):
        Encoder(str(tmp_path)).encode(["frein"])


def test_a_download_reports_its_progress_and_its_failure(monkeypatch):
    from threading import Event

    seen, reported = [], Event()

    class Watching(Monitor):
        def progress(self, stage, fraction=0.0):
            seen.append((stage, fraction))
            reported.set()

    def hub(name, tqdm_class=None, **options):
        if tqdm_class:
            tqdm_class(total=200, unit="B").update(50)
            reported.wait(30)
        raise ConnectionError

    monkeypatch.setattr(download, "snapshot_download", hub)
    with pytest.raises(UserError, match="example/model could not be downloaded"):
        Encoder("example/model").load(Watching())
    assert ("Downloading the model", 0.25) in seen
