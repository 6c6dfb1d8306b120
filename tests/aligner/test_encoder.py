import json
import shutil
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from aligner.encoder import MINILM, Encoder, cache, download, known, linear
from aligner.encoder.apart import encoder_apart
from aligner.encoder.bert import Bert
from aligner.encoder.device import hardware
from aligner.encoder.library import LibraryModel
from aligner.encoder.network import Network
from aligner.errors import UserError
from aligner.methods import encoders
from aligner.monitor import Monitor
from aligner.records import Side, Term
from aligner.text.corpus import analyze
from aligner.text.lexicon import frequencies
from aligner.text.tagging.head import head_for
from termbank.cli.main import main

TEXTS = ["frein", "قرص الفرامل", "système de freinage à air comprimé", "тормоз", "frein", "pH"]


def computed(encoder, texts, layer=None):
    return np.array(encoder.compute(texts, layer, Monitor(), ""), np.float32)


@pytest.fixture(scope="module")
def folder():
    return download.model_folder(MINILM, Monitor())


@pytest.fixture(scope="module")
def library(folder):
    return LibraryModel(folder)


def batch_of(model, texts):
    return [torch.tensor([encoding.ids]) for encoding in model.tokenizer.encode_batch(texts)]


def test_vectors_are_those_of_the_library(encoder, library):
    expected = library.model.encode(TEXTS, normalize_embeddings=True)
    assert (encoder.encode(TEXTS) * expected).sum(axis=1).min() > 0.995


@pytest.mark.parametrize(
    ("precision", "likeness"), [(linear.Float32, 0.99999), (linear.Float16, 0.9999), (linear.Int8, 0.995)]
)
def test_each_precision_gives_the_librarys_states(folder, library, precision, likeness):
    if precision is linear.Int8 and linear.fastest() in (linear.Float32, linear.Float16):
        pytest.skip("eight-bit products are for x86 processors")
    model = Bert(folder, precision)
    batch = batch_of(model, TEXTS)
    with torch.inference_mode():
        assert torch.cosine_similarity(model.meanings(batch), library.meanings(batch)).min() > likeness
        assert torch.cosine_similarity(model.states(batch, 4), library.states(batch, 4)).min() > likeness


def test_marks_that_are_held_give_the_exact_vector_of_the_text_that_they_came_from(folder, library):
    model = Bert(folder, linear.Float32)
    own, mixed = batch_of(model, ["pompe à eau"]), batch_of(model, ["", "pompe à eau"])
    with torch.inference_mode():
        model.hold_marks(6, own)
        assert torch.cosine_similarity(model.meanings(mixed)[1:], library.meanings(own)).min() > 0.99999
        assert torch.cosine_similarity(model.states(own, 4), library.states(own, 4)).min() > 0.99999
        assert model.meanings(mixed[:1]).isfinite().all()


def test_a_sketch_is_nearer_to_a_translation_than_to_another_word(encoder):
    english, french = encoder.sketch(["water", "engine", "museum", ""]), encoder.sketch(["eau", "moteur", "musée"])
    assert (french @ english.T).argmax(1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(("pooling", "is_plain"), [("cls_token", True), ("max_tokens", False)])
def test_other_shapes_of_model_give_the_librarys_vectors(folder, tmp_path, pooling, is_plain):
    """The first is shaped like LaBSE. The second is one that only the library can run."""
    for file in folder.glob("*.*"):
        (tmp_path / file.name).symlink_to(file)
    stages = ["Transformer", "Pooling", "Dense", "Normalize"]
    weights = torch.randn(385, 384, generator=torch.Generator().manual_seed(0)) / 20
    for name, content in {
        "modules.json": [
            {
                "idx": n,
                "name": str(n),
                "path": f"{n}_{stage}" * bool(n),
                "type": f"sentence_transformers.models.{stage}",
            }
            for n, stage in enumerate(stages)
        ],
        "1_Pooling/config.json": {"word_embedding_dimension": 384, f"pooling_mode_{pooling}": True},
        "2_Dense/config.json": {
            "in_features": 384,
            "out_features": 384,
            "bias": True,
            "activation_function": "torch.nn.modules.activation.Tanh",
        },
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).unlink(missing_ok=True)
        (tmp_path / name).write_text(json.dumps(content))
    save_file({"linear.weight": weights[1:], "linear.bias": weights[0].clone()}, tmp_path / "2_Dense/model.safetensors")
    network = Network(tmp_path)
    assert isinstance(network.model, Bert) == is_plain
    expected = LibraryModel(tmp_path).model.encode(TEXTS)
    assert (np.array(network.vectors(TEXTS, None, lambda _: None)) * expected).sum(axis=1).min() > 0.995


class Counting(Encoder):
    def __init__(self):
        super().__init__(MINILM)
        self.asked = []

    def compute(self, texts, *rest):
        self.asked.extend(texts)
        return super().compute(texts, *rest)


def test_each_distinct_text_is_computed_once(tmp_path, monkeypatch):
    monkeypatch.setenv("TERMBANK_HOME", str(tmp_path))
    encoder = Counting()
    first, again = encoder.encode(TEXTS), encoder.encode([*TEXTS, "embrayage"])
    assert sorted(encoder.asked) == sorted({*TEXTS, "embrayage"})
    assert np.array_equal(first, again[:-1])
    assert b"embrayage" not in next((tmp_path / "cache").glob("vectors-*")).read_bytes()


def test_a_grown_corpus_has_little_read_again(tmp_path, monkeypatch):
    monkeypatch.setenv("TERMBANK_HOME", str(tmp_path))
    monkeypatch.setattr("aligner.text.tagging.tagger.WORDS_TO_READ", 1000)
    words = [word for word in list(frequencies("en"))[:400] if word.isalpha()]
    texts = [" ".join(row) for row in np.random.default_rng(0).choice(words, (2100, 12))]
    first, second = Counting(), Counting()
    analyze(Side("en", texts[100:]), first)
    analyze(Side("en", texts), second)
    assert len(second.asked) < len(first.asked) / 4


def test_a_full_cache_drops_its_oldest_vectors(tmp_path, monkeypatch):
    monkeypatch.setenv("TERMBANK_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 500_000)
    texts = [str(n) for n in range(2000)]
    with cache.VectorCache(MINILM) as vectors:
        for start in range(0, len(texts), 50):
            vectors.put(dict.fromkeys(texts[start : start + 50], np.ones(384, np.float16)))
        kept = vectors.get(texts)
    assert set(kept) == set(texts[-len(kept) :])
    assert 300 < len(kept) < 700
    assert next((tmp_path / "cache").iterdir()).stat().st_size < 600_000


def test_batches_shrink_when_memory_runs_out(encoder, monkeypatch):
    network, texts = encoder.load(), [f"terme {n}" for n in range(10, 50)]
    expected, meanings = computed(encoder, texts), network.model.meanings

    def small_memory(batch):
        if sum(map(len, batch)) > 6:
            raise torch.OutOfMemoryError
        return meanings(batch)

    monkeypatch.setattr(network.batching, "most", 1024)
    monkeypatch.setattr(network.model, "meanings", small_memory)
    vectors = computed(encoder, texts)
    assert network.batching.most < 64
    assert (vectors * expected).sum(axis=1).min() > 0.995


def test_words_get_vectors_that_depend_on_their_sentence(encoder):
    sentences = [["the", "river", "bank"], [], ["a", "bank", "loan", "today"]]
    vectors = encoder.word_vectors(sentences, layer=4)
    assert len(vectors) == 7
    assert not np.allclose(vectors[2], vectors[4], atol=0.05)
    assert not np.allclose(vectors, encoder.word_vectors(sentences, layer=2), atol=0.05)


def test_an_encoder_apart_gives_the_same_vectors_and_its_errors(encoder, monkeypatch, tmp_path):
    expected = computed(encoder, TEXTS)
    monkeypatch.setattr("aligner.encoder._networks", {})
    with encoder_apart(MINILM) as apart:
        assert np.allclose(computed(apart, TEXTS), expected, atol=0.002)
        assert not apart.is_loaded
    with encoder_apart(str(tmp_path)) as apart, pytest.raises(UserError, match="safetensors"):
        apart.encode(["frein"])


def linked_copy(folder, target, changes=()):
    shutil.copytree(folder, target, copy_function=lambda file, to: Path(to).symlink_to(file))
    for name, more in dict(changes).items():
        content = json.loads((target / name).read_bytes()) | more
        (target / name).unlink()
        (target / name).write_text(json.dumps(content))
    return target


def test_a_model_is_known_by_its_weights_and_not_its_name(folder, tmp_path):
    assert Encoder(str(linked_copy(folder, tmp_path / "ours"))).identity() == MINILM
    (other := tmp_path / "LaBSE").mkdir()
    save_file({name: torch.ones(384) for name in known._TELLING}, other / "model.safetensors")
    assert head_for(Encoder(str(other)).identity(), "fr") is None


def test_a_published_method_uses_the_saved_copy_of_its_model(folder, tmp_path, monkeypatch):
    copy = Encoder(str(linked_copy(folder, tmp_path / "offline", {})))
    monkeypatch.setattr(encoders, "Encoder", None)  # which would download it
    terms = [SimpleNamespace(terms=[Term(text)]) for text in ("Maison", "maison")]
    task = SimpleNamespace(encoder=copy, terms=terms, monitor=Monitor(), count=1)
    assert encoders._cosines(task, MINILM).values[0] == pytest.approx(1, abs=0.01)


def test_a_saved_model_has_files_of_its_own(tmp_path, capsys):
    (source := tmp_path / "snapshot").mkdir()
    (tmp_path / "blob").write_text("weights")
    (source / "model.safetensors").symlink_to(tmp_path / "blob")
    command = ["save-model", str(tmp_path / "new/saved"), "--encoder", str(source)]
    assert (main(command), main(command)) == (0, 1)
    assert "exists already" in capsys.readouterr().err
    (tmp_path / "blob").unlink()
    assert (tmp_path / "new/saved/model.safetensors").read_text() == "weights"


def test_a_default_prompt_is_used_as_the_library_does(folder, tmp_path):
    changes = {
        "config_sentence_transformers.json": {"prompts": {"query": "query: "}, "default_prompt_name": "query"},
        "1_Pooling/config.json": {"include_prompt": False},
    }
    network = Network(linked_copy(folder, tmp_path / "model", changes))
    vectors = np.array(network.vectors(TEXTS, None, lambda _: None))
    assert (vectors * network.model.model.encode(TEXTS, normalize_embeddings=True)).sum(axis=1).min() > 0.999


def test_a_model_that_cannot_be_loaded_says_why(folder, tmp_path):
    changes = {"config.json": {"architectures": ["Novel"], "model_type": "novel"}}
    with pytest.raises(UserError, match=r"cannot be loaded: .*novel"):
        Network(linked_copy(folder, tmp_path / "model", changes))


def test_values_that_are_not_numbers_are_never_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("TERMBANK_HOME", str(tmp_path))
    encoder = Encoder(MINILM)
    encoder.compute = lambda texts, *_: np.full((len(texts), 4), np.nan, np.float16)
    with pytest.raises(UserError, match="not numbers"):
        encoder.encode(TEXTS)
    with cache.VectorCache(MINILM) as vectors:
        assert vectors.get(TEXTS) == {}


def test_a_gpu_that_cannot_multiply_gives_way_to_the_cpu(monkeypatch):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nCompile with…")

    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    for available, found in (
        (lambda: True, ("gpu-failed", "CUDA error: no kernel image is available")),
        (lambda: warnings.warn("The driver is too old", stacklevel=1), ("gpu-failed", "The driver is too old")),
        (lambda: False, ("no-gpu", "")),
    ):
        monkeypatch.setattr(torch.cuda, "is_available", available)
        assert hardware.__wrapped__() == found


def test_a_folder_with_pickled_weights_only_is_refused(tmp_path):
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    with pytest.raises(UserError, match="safetensors"):
        Encoder(str(tmp_path)).encode(["frein"])


def test_a_model_that_was_copied_in_part_is_refused(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "model", ignore=shutil.ignore_patterns("*.safetensors"))
    with (folder / "model.safetensors").open("rb") as weights:
        (tmp_path / "model/model.safetensors").write_bytes(weights.read(100_000))
    with pytest.raises(UserError, match="damaged"):
        Encoder(str(tmp_path / "model")).encode(["frein"])


def test_a_download_reports_its_progress_and_its_failure(monkeypatch, tmp_path):
    from threading import Event

    monkeypatch.setattr(download.constants, "HF_HUB_CACHE", str(tmp_path))
    (left := tmp_path / "models--example--model/blobs/0a.1b.incomplete").parent.mkdir(parents=True)
    left.touch()  # by a download that was killed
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
    assert not left.exists()


def test_each_batch_has_one_thread_and_a_cancelled_job_runs_no_more(encoder, monkeypatch):
    network, threads = encoder.load(), []
    meanings, before = network.model.meanings, torch.get_num_threads()

    def watched(batch):
        threads.append(torch.get_num_threads())
        return meanings(batch)

    def cancel(_done):
        raise InterruptedError

    monkeypatch.setattr(network.batching, "most", 1)
    monkeypatch.setattr(network.model, "meanings", watched)
    with pytest.raises(InterruptedError):
        network.vectors([f"terme {n}" for n in range(2000)], None, cancel)
    assert set(threads) == {1}
    assert len(threads) < 1000
    assert torch.get_num_threads() == before
