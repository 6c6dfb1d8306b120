"""Time Termbank and the peer scripts in turn, as whole processes with empty caches.

    python bench/against_peers.py GOLD [JOB...]

GOLD holds the evaluation sets and peers.py. The `eflomal` peer needs that package on the path.
"""

import gc
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from enlarging import larger_corpus, longer_list

TERMBANK = [sys.executable, "-m", "termbank"]


def resident(pid: int) -> int:
    """The bytes that a process and its descendants hold, by Linux's count."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return pages * resource.getpagesize() + sum(resident(int(child)) for child in children)


def timed(command: list, home: Path) -> tuple[float, float]:
    """Seconds, and peak gigabytes of all its processes together."""
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, env=os.environ | {"TERMBANK_HOME": str(home)}, stdout=errors, stderr=errors)
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.01)
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode()[-2000:])
    return time.perf_counter() - started, peak / 2**30


def report(job: str, ours: tuple[float, float], other: str, theirs: tuple[float, float]) -> None:
    print(
        f"{job}: {ours[0]:.1f} s, {ours[1]:.1f} GB; {other}: {theirs[0]:.1f} s, {theirs[1]:.1f} GB; "
        f"{theirs[0] / ours[0]:.2f}x as fast",
        flush=True,
    )


def race(job: str, gold: Path, scratch: Path, arguments: list, peer: str) -> tuple[float, float]:
    arguments = ["align", *arguments, "-o"]
    ours = timed([*TERMBANK, *arguments, scratch / "ours.tsv"], scratch)
    theirs = timed([sys.executable, gold / "peers.py", *arguments, scratch / "peer.tsv", "--method", peer], scratch)
    report(job, ours, peer, theirs)
    return theirs


def encoding(gold: Path, _scratch: Path) -> None:
    from sentence_transformers import SentenceTransformer

    from aligner.encoder import Encoder
    from aligner.encoder.device import device
    from aligner.encoder.download import model_folder
    from aligner.monitor import SILENT

    files = (gold / "scale/lists-fr-ar" / name for name in ("source.txt", "target.txt"))
    count = None if device().type == "cuda" else 1500
    terms = [term for file in files for term in file.read_text(encoding="utf-8").lower().splitlines()[:count]]
    encoder, rates = Encoder(), []
    library = SentenceTransformer(str(model_folder(encoder.name, SILENT)))
    for encode in (lambda texts: encoder.compute(texts, None, SILENT, ""), library.encode):
        encode(terms[:32])
        started = time.perf_counter()
        encode(terms)
        rates.append(len(terms) / (time.perf_counter() - started))
    ours, theirs = rates
    print(f"encoding {len(terms)} terms: {ours:.0f} a second; the library: {theirs:.0f}; {ours / theirs:.2f}x as fast")


def lists(gold: Path, scratch: Path) -> None:
    files = [gold / "scale/lists-fr-ar" / name for name in ("source.txt", "target.txt")]
    race("lists", gold, scratch, ["lists", *files, "--from", "fr", "--to", "ar", "--top", "10"], "labse-csls")


def comparable(gold: Path, scratch: Path) -> None:
    folder = gold / "comparable/breast-cancer-fr-en"
    inputs = [folder / "source", folder / "target", "--terms", folder / "terms.txt"]
    race("comparable", gold, scratch, ["comparable", *inputs, "--from", "fr", "--to", "en", "--top", "10"], "labse")


def parallel(gold: Path, scratch: Path) -> None:
    corpus, options = gold / "scale/software-en-fr/corpus.tsv", ["--from", "en", "--to", "fr", "--top", "1"]
    eflomal = race("parallel", gold, scratch, ["parallel", corpus, *options], "eflomal")
    report(
        "first cards", timed([sys.executable, __file__, "--first-cards", corpus], scratch / "empty"), "eflomal", eflomal
    )


def small_parallel(gold: Path, scratch: Path) -> None:
    corpus, options = gold / "parallel/covid-fr-ar/corpus.tsv", ["--from", "fr", "--to", "ar", "--top", "1"]
    race("small parallel", gold, scratch, ["parallel", corpus, *options], "eflomal")


def growing(gold: Path, scratch: Path) -> list[Path]:
    corpus = gold / "scale/software-en-fr/corpus.tsv"
    lines = corpus.read_bytes().splitlines(keepends=True)
    (scratch / "earlier.tsv").write_bytes(b"".join(lines[: round(len(lines) / 1.05)]))
    return [scratch / "earlier.tsv", corpus]


def second_run(gold: Path, scratch: Path) -> None:
    options = ["--from", "en", "--to", "fr", "--top", "1", "-o", scratch / "ours.tsv"]
    first, second = (
        timed([*TERMBANK, "align", "parallel", file, *options], scratch) for file in growing(gold, scratch)
    )
    report("second run after 5% more text", second, "first run", first)


def second_run_loaded(gold: Path, scratch: Path) -> None:
    """As in a worker, which has the model loaded before both runs and the corpus read already."""
    from aligner.encoder import Encoder
    from aligner.pipeline import align
    from aligner.records import Kind, Request
    from termbank.formats.sides import parallel_sides

    os.environ["TERMBANK_HOME"], times = str(scratch), []
    gc.set_threshold(100_000)
    Encoder().load()
    for file in growing(gold, scratch):
        request, started = Request(Kind.PARALLEL, *parallel_sides([file], "en", "fr")), time.perf_counter()
        align(request, Encoder())
        times.append(time.perf_counter() - started)
    first, second = times
    print(f"second run with the model loaded: {second:.1f} s; first run: {first:.1f} s; {first / second:.2f}x as fast")


def tenfold_parallel(gold: Path, scratch: Path) -> None:
    corpus = larger_corpus(gold / "scale/software-en-fr/corpus.tsv", scratch / "corpus.tsv", 460_000)
    command = [*TERMBANK, "align", "parallel", corpus, "--from", "en", "--to", "fr", "--top", "1"]
    print("460,000 segments: {:.1f} s, {:.1f} GB".format(*timed([*command, "-o", scratch / "ours.tsv"], scratch)))


def tenfold_lists(gold: Path, scratch: Path) -> None:
    names = "source.txt", "target.txt"
    files = [longer_list(gold / "scale/lists-fr-ar" / name, scratch / name, 100_000) for name in names]
    command = [*TERMBANK, "align", "lists", *files, "--from", "fr", "--to", "ar", "--top", "10"]
    print("100,000 terms a side: {:.1f} s, {:.1f} GB".format(*timed([*command, "-o", scratch / "ours.tsv"], scratch)))


def start(_gold: Path, scratch: Path) -> None:
    print(f"termbank --help: {min(timed([*TERMBANK, '--help'], scratch)[0] for _ in range(5)):.2f} s")


def stop_at_first_cards(corpus: Path) -> None:
    from aligner.encoder import Encoder
    from aligner.monitor import Monitor
    from aligner.pipeline import align
    from aligner.records import Kind, Request
    from termbank.formats.sides import parallel_sides

    class Stopping(Monitor):
        def preview(self, cards: Callable[[], list]) -> None:
            sys.exit(not cards())

    align(Request(Kind.PARALLEL, *parallel_sides([corpus], "en", "fr")), Encoder(), Stopping())


_ALL = (
    start,
    small_parallel,
    parallel,
    second_run,
    comparable,
    lists,
    tenfold_parallel,
    tenfold_lists,
    second_run_loaded,
    encoding,
)
JOBS = {job.__name__: job for job in _ALL}

if __name__ == "__main__":
    if sys.argv[1] == "--first-cards":
        stop_at_first_cards(Path(sys.argv[2]))
    for name in sys.argv[2:] or JOBS:
        with tempfile.TemporaryDirectory() as folder:
            JOBS[name](Path(sys.argv[1]), Path(folder))
