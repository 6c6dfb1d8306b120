"""What a request already knows of pairs, in the form in which terms are compared."""

from aligner.encoder import Encoder
from aligner.evidence.phrases import readable
from aligner.lessons.lesson import Seeds
from aligner.lessons.study import study
from aligner.monitor import Monitor
from aligner.records import Request, Verdict


def languages(request: Request) -> tuple[str, str]:
    return request.source.language, request.target.language


def seeds(request: Request) -> list[tuple[str, str]]:
    return _readable(request, request.seeds)


def studied(request: Request, encoder: Encoder, monitor: Monitor) -> Seeds:
    known = seeds(request)
    accepted = _readable(request, [(d.source, d.target) for d in request.decisions if d.verdict == Verdict.ACCEPT])
    own = list(dict.fromkeys([*accepted, *_readable(request, request.own_seeds or [])]))
    glossaries = [own, known] if len(own) < len(known) else [known]
    return Seeds(known, glossaries, study(known, request, encoder, monitor), accepted)


def refused(request: Request) -> list[tuple[str, str]]:
    latest = {(d.source, d.target): d.verdict for d in request.decisions}
    return _readable(request, [pair for pair, verdict in latest.items() if verdict == Verdict.WRONG_TRANSLATION])


def _readable(request: Request, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    a, b = languages(request)
    return list(dict.fromkeys((readable(source, a), readable(target, b)) for source, target in pairs))
