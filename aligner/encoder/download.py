"""Find a model's files, downloading them the first time."""

import io
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from huggingface_hub import snapshot_download
from tqdm import tqdm

from aligner.errors import UserError
from aligner.monitor import Monitor

# Safetensors and data only: no pickled weights and no code.
FILES = ["*.json", "*.safetensors", "*.txt", "*.model"]
OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


def has_weights(folder: Path) -> bool:
    return any(folder.glob("*.safetensors"))


def model_folder(name: str, monitor: Monitor) -> Path:
    folder = Path(name)
    if not folder.is_dir():
        folder = _downloaded(name) or _download(name, monitor)
    if not has_weights(folder):
        raise UserError(f"The model {name} has no safetensors weights, and no other kind is loaded.")
    return folder


def _snapshot(name: str, **options: Any) -> Path:
    return Path(snapshot_download(name, allow_patterns=FILES, ignore_patterns=OTHER_RUNTIMES, **options))


def _downloaded(name: str) -> Path | None:
    with suppress(OSError, ValueError):
        folder = _snapshot(name, local_files_only=True)
        return folder if has_weights(folder) else None
    return None


def _download(name: str, monitor: Monitor) -> Path:
    """Download in a thread, so that this one can report progress and be cancelled."""
    bars: list[tqdm] = []
    result: Future[Path] = Future()

    class HiddenBar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})
            if options.get("unit") == "B":
                bars.append(self)

    def fetch() -> None:
        try:
            result.set_result(_snapshot(name, tqdm_class=HiddenBar))
        except Exception as error:
            result.set_exception(error)

    Thread(target=fetch, daemon=True).start()
    while not wait([result], timeout=0.5).done:
        monitor.progress(
            "Downloading the model", max((min(bar.n / bar.total, 1) for bar in bars if bar.total), default=0)
        )
    if error := result.exception():
        cause = getattr(error, "strerror", None) or "check its name and the network, or give a folder that holds it"
        raise UserError(f"The model {name} could not be downloaded: {cause}.") from error
    return result.result()
