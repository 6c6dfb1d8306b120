"""Write requirements.txt and requirements-dev.txt from the versions installed beside this Python."""

import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
HEADER = "# Written by scripts/pin_requirements.py from pyproject.toml.\n"


def pinned(wanted: list[str]) -> set[str]:
    """A library that we ask for only on some systems keeps that marker. It need not be installed here."""
    asked = list(map(Requirement, wanted))
    markers = {canonicalize_name(one.name): f" ; {one.marker}" for one in asked if one.marker}
    pins = {str(one) for one in asked if one.marker and not one.marker.evaluate()}
    waiting, seen = [(one, "") for one in asked], set()
    while waiting:
        requirement, extra = waiting.pop()
        if (str(requirement), extra) in seen or (
            requirement.marker and not requirement.marker.evaluate({"extra": extra})
        ):
            continue
        seen.add((str(requirement), extra))
        installed, name = distribution(requirement.name), canonicalize_name(requirement.name)
        # A local label such as +cpu names one build; pip picks the build that fits the machine.
        pins.add(f"{name}=={installed.version.partition('+')[0]}{markers.get(name, '')}")
        waiting += [
            (Requirement(text), extra) for text in installed.requires or () for extra in ("", *requirement.extras)
        ]
    return pins


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    running = pinned(project["dependencies"] + extras["methods"])
    for name, pins in (("requirements.txt", running), ("requirements-dev.txt", pinned(extras["dev"]) - running)):
        (ROOT / name).write_text(HEADER + "".join(f"{pin}\n" for pin in sorted(pins)))


if __name__ == "__main__":
    main()
