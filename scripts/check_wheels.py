"""Fail unless the pinned libraries resolve to ready-made wheels on each system and Python that Termbank is for."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

REQUIREMENTS = Path(__file__).parent.parent / "requirements.txt"
SYSTEMS = ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]


def problem(target: tuple[str, str]) -> str:
    system, python = target
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary", ":all:", str(REQUIREMENTS)]
    command += ["--python-platform", system, "--python-version", python, "--python", sys.executable]
    done = subprocess.run(command, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}, capture_output=True)
    return f"Python {python} on {system}:\n{done.stderr.decode()}\n" if done.returncode else ""


if __name__ == "__main__":
    with ThreadPoolExecutor(4) as threads:
        sys.exit("".join(threads.map(problem, product(SYSTEMS, PYTHONS))) or 0)
