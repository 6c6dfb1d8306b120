"""The aligner's front door."""

from dataclasses import replace
from importlib import import_module

from aligner import methods
from aligner.encoder import Encoder
from aligner.errors import UserError
from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.ranking.learning import finished
from aligner.records import Card, Kind, Request, Side, Verdict
from aligner.terms.general import count_in_general_text


def align(request: Request, encoder: Encoder, monitor: Monitor = SILENT) -> list[Card]:
    """Cards for the request's source terms, best first, without the pairs that decisions rejected."""
    methods.check(request)
    if request.kind == Kind.LISTS and request.terms is not None:
        request = replace(request, source=Side(request.source.language, request.terms), terms=None)
    if not request.source.texts or not (request.target.texts or request.kind == Kind.SOURCE) or request.terms == []:
        raise UserError(say("There is nothing to align: one side has no text."))
    accepted = [(d.source, d.target) for d in request.decisions if d.verdict == Verdict.ACCEPT]
    request = replace(request, seeds=list(dict.fromkeys([*accepted, *request.seeds])))
    if request.method != "auto":
        return methods.propose(request, encoder, monitor)
    cards = import_module(f"aligner.proposers.{request.kind}").propose(request, encoder, monitor)
    if request.general:
        count_in_general_text([card.source for card in cards], request.general[0])
        count_in_general_text([p.target for card in cards for p in card.proposals], request.general[1])
    return finished(cards, request)
