"""The ways to propose translations. Importing this is cheap."""

from dataclasses import dataclass

from aligner.errors import UserError
from aligner.records import Request


@dataclass(frozen=True)
class Method:
    summary: str


METHODS = {"auto": Method("All the evidence that the input allows, in one calibrated confidence")}


def check(request: Request) -> None:
    """Refuse a method that cannot run on this kind of request. The request's texts may still be empty."""
    if request.method not in METHODS:
        raise UserError(f"There is no method named {request.method!r}; choose from {', '.join(METHODS)}.")
