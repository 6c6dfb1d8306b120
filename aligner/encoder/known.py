"""The models that shipped weights were fitted on."""

import hashlib
from contextlib import suppress
from pathlib import Path

from safetensors import SafetensorError, safe_open

LABSE = "sentence-transformers/LaBSE"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISIONS = {LABSE: "836121a0533e5664b21c7aacc5d22951f2b8b25b", MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}

# Small, changed by any further training, and alike in a copy that was saved anew or in half precision.
_TELLING = ["embeddings.LayerNorm.weight", *(f"encoder.layer.{layer}.output.dense.bias" for layer in range(4))]
_DIGESTS = {"d29944deaeb06c6b": LABSE, "eface764941493fb": MINILM}


def known_as(folder: Path) -> str | None:
    """Which of them a folder holds, whatever it is called."""
    with suppress(OSError, SafetensorError, TypeError), safe_open(folder / "model.safetensors", "np") as weights:
        content = b"".join(weights.get_tensor(name).astype("<f2").tobytes() for name in _TELLING)
        return _DIGESTS.get(hashlib.sha256(content).hexdigest()[:16])
    return None
