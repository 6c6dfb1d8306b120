"""Find a model's files, downloading them the first time."""

import io
import shutil
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from filelock import FileLock
from huggingface_hub import constants, errors, snapshot_download
from huggingface_hub.file_download import repo_folder_name
from tqdm import tqdm

from aligner.encoder.known import REVISIONS
from aligner.errors import UserError
from aligner.messages import say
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
        raise UserError(say("The model %(name)s has no safetensors weights, and no other kind is loaded.", name=name))
    return folder


def _snapshot(name: str, **options: Any) -> Path:
    options |= {"revision": REVISIONS.get(name), "allow_patterns": FILES, "ignore_patterns": OTHER_RUNTIMES}
    return Path(snapshot_download(name, **options))


def _fetch(name: str, **options: Any) -> Path:
    """The hub never resumes a file, and leaves it behind when its process is killed."""
    cache, repository = Path(constants.HF_HUB_CACHE), repo_folder_name(repo_id=name, repo_type="model")
    with FileLock(cache / ".locks" / repository / "termbank.lock"):
        for left in (cache / repository).glob("blobs/*.incomplete"):
            left.unlink(missing_ok=True)
        return _snapshot(name, **options)


def _cause(error: BaseException) -> str:
    if isinstance(error, errors.GatedRepoError):
        return say("its owner asks you to accept its licence, and to set HF_TOKEN")
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return say("there is no such folder, and no public model of that name")
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionError):
        return error.strerror
    while error.__cause__ and not isinstance(error, errors.HfHubHTTPError):
        error = error.__cause__
    said = f"status {error.response.status_code}" if isinstance(error, errors.HfHubHTTPError) else type(error).__name__
    return say(
        "the hub cannot be used (%(cause)s); without it, give a folder that `termbank save-model` has written",
        cause=said,
    )


def save_model(name: str, target: Path, monitor: Monitor) -> None:
    """The folder appears whole or not at all."""
    if target.exists():
        raise UserError(say("%(target)s exists already; name a new folder.", target=target))
    source = model_folder(name, monitor)
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as draft:
        Path(shutil.copytree(source, Path(draft, "model"))).rename(target)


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
            result.set_result(_fetch(name, tqdm_class=HiddenBar))
        except Exception as error:
            result.set_exception(error)

    Thread(target=fetch, daemon=True).start()
    while not wait([result], timeout=0.5).done:
        monitor.progress(
            say("Downloading the model"), max((min(bar.n / bar.total, 1) for bar in bars if bar.total), default=0)
        )
    if error := result.exception():
        raise UserError(
            say("The model %(name)s could not be downloaded: %(cause)s.", name=name, cause=_cause(error))
        ) from error
    return result.result()
