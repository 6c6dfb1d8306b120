"""Score each evaluation set with ranker weights that were fitted without it.

    python bench/held_out.py GOLD lists|parallel|comparable

The weights are refitted for each of three folds, and GOLD/score.py runs `termbank` with them.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from aligner.ranking import model

SCRIPTS = Path(__file__).parent.parent / "scripts"


def folds(gold: Path, kind: str) -> list[list[Path]]:
    if kind != "lists":
        return [[folder] for folder in sorted((gold / kind).iterdir())]
    folders = [path.parent for path in sorted(gold.glob("*/*/target.txt"))]
    return [folders[start::3] for start in range(3)]


def main(gold: Path, kind: str) -> None:
    for fold in folds(gold, kind):
        with tempfile.TemporaryDirectory() as scratch:
            weights = shutil.copytree(model.WEIGHTS, Path(scratch, "weights"))
            script = [SCRIPTS / "fit_lists.py"] if kind == "lists" else [SCRIPTS / "fit_texts.py", kind]
            subprocess.run(
                [sys.executable, *script, gold, "-o", weights, "--without", *(f.name for f in fold)], check=True
            )
            command = shlex.join([sys.executable, __file__, "--with-weights", str(weights)])
            subprocess.run([sys.executable, gold / "score.py", *fold, "--command", command], check=True)


if __name__ == "__main__":
    if sys.argv[1] == "--with-weights":
        from termbank.cli.main import main as termbank

        model.WEIGHTS = Path(sys.argv[2])
        sys.exit(termbank(sys.argv[3:]))
    main(Path(sys.argv[1]), sys.argv[2])
