"""The ways to propose translations, and what each needs. Importing this is cheap."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from aligner.errors import UserError
from aligner.messages import in_a_row, listed, say
from aligner.monitor import SILENT, Monitor
from aligner.records import Card, Kind, Request, Verdict

if TYPE_CHECKING:
    from aligner.encoder import Encoder

FEWEST_SEEDS = 20
_KIND_NAMES = {
    Kind.PARALLEL: say("parallel text"),
    Kind.COMPARABLE: say("comparable text"),
    Kind.LISTS: say("term lists"),
}


@dataclass(frozen=True)
class Method:
    summary: str
    function: str = ""  # `module.name` in this package: it takes a Task and gives Scores
    parallel: bool = False  # it runs on parallel text only
    seeds: bool = False
    text: bool = False  # it learns from running text
    vectors: bool = False  # the user's word vectors can stand in for that text
    general: Literal["no", "optional", "needed"] = "no"


def _mapped(summary: str, function: str, general: Literal["no", "optional"] = "no") -> Method:
    return Method(summary, function, seeds=True, text=True, vectors=True, general=general)


def _with_general(summary: str, function: str) -> Method:
    return Method(summary, function, seeds=True, text=True, general="needed")


METHODS = {
    "auto": Method(say("All the evidence that the input allows, in one calibrated confidence")),
    "labse": Method(say("Cosine in LaBSE's space"), "encoders.labse"),
    "mbert": Method(say("Cosine in multilingual BERT's space"), "encoders.mbert"),
    "minilm": Method(say("Cosine in the space of all-MiniLM-L6-v2, an English model"), "encoders.minilm"),
    "elmo-seq2seq": _mapped(say("A language model's vectors, mapped by an encoder–decoder"), "seq2seq.from_elmo"),
    "fasttext-seq2seq": _mapped(say("fastText vectors, mapped by an encoder–decoder"), "seq2seq.from_fasttext"),
    "coals": Method(say("COALS vectors, mapped with seeds"), "coals.align", seeds=True, text=True),
    "sa": Method(say("The standard approach: contexts translated by seeds"), "standard.sa", seeds=True, text=True),
    "gsa": _with_general(say("The standard approach, with all of a general corpus"), "standard.gsa"),
    "ssa": _with_general(say("The standard approach, with selected general contexts"), "standard.ssa"),
    "cbow": _mapped(say("CBOW vectors, mapped with seeds"), "word2vec.align", "optional"),
    "skipgram": _mapped(say("Skip-gram vectors, mapped with seeds"), "word2vec.align", "optional"),
    "cbow-skipgram": _mapped(say("CBOW and skip-gram vectors joined"), "word2vec.align", "optional"),
    "cbow-specific": _with_general(say("Domain and general CBOW vectors joined"), "word2vec.align"),
    "skipgram-specific": _with_general(say("Domain and general skip-gram vectors joined"), "word2vec.align"),
    "cbow-skipgram-specific": _with_general(say("Domain and general vectors of both kinds joined"), "word2vec.align"),
    "regions": Method(say("Cosine over aligned segments, within a part of speech"), "regions.cosine", parallel=True),
    "dice": Method(say("Dice over aligned segments, within a part of speech"), "regions.dice", parallel=True),
    "category-shifts": Method(say("The pairs that regions drops, by part of speech"), "regions.shifts", parallel=True),
    "csls": _mapped(say("fastText vectors, mapped with seeds and ranked by CSLS"), "csls.align"),
    "translit": Method(say("A transliterator that learns from the seeds"), "orthography.translit", seeds=True),
    "translit-mining": Method(say("Cosine of orthography embeddings alone"), "orthography.mining", seeds=True),
    "boe": _mapped(say("A classifier over word and orthography embeddings"), "boe.align"),
}


def check(request: Request, *, name_options: bool = False) -> None:
    """Refuse a method that cannot run on this kind of request. The request's texts may still be empty.

    With `name_options`, the message says which of the command line's options would give what is missing.
    """
    name = request.method
    if name not in METHODS:
        raise UserError(
            say("There is no method named '%(name)s'; choose from %(choices)s.", name=name, choices=", ".join(METHODS))
        )
    method = METHODS[name]
    if request.vectors and not method.vectors:
        raise UserError(
            say("The method %(name)s takes no word vectors; %(choices)s do.", name=name, choices=_having("vectors"))
        )
    if name == "auto":
        return
    if request.kind == Kind.SOURCE:
        raise UserError(say("The method %(name)s needs text in both languages.", name=name))
    if needs := _needs(method, request, name_options):
        raise UserError(say("The method %(name)s needs %(needs)s.", name=name, needs=listed(needs)))
    if request.general and (method.general == "no" or request.vectors):
        raise UserError(say("The method %(name)s would not use the general corpus; leave it out.", name=name))
    if request.corpus and (not method.text or request.kind != Kind.LISTS or request.vectors):
        raise UserError(say("The method %(name)s would not use the text to train on; leave it out.", name=name))
    for path in request.vectors or ():
        if not path.is_file():
            raise UserError(say("%(path)s is not a file of word vectors.", path=path))


def _needs(method: Method, request: Request, name_options: bool) -> list[str]:
    needs: list[str] = []
    if method.parallel and request.kind != Kind.PARALLEL:
        needs.append(say("parallel text, not %(kind)s", kind=_KIND_NAMES[request.kind]))
    accepted = ((d.source, d.target) for d in request.decisions if d.verdict == Verdict.ACCEPT)
    if method.seeds and (count := len({*request.seeds, *accepted})) < FEWEST_SEEDS:
        origin = "--seeds" if name_options else say("the bank's entries")
        seeds = say("at least %(count)s seed pairs (it has %(number)s; they come from %(origin)s)")
        needs.append(seeds % {"count": FEWEST_SEEDS, "number": count, "origin": origin})
    if method.text and request.kind == Kind.LISTS and not (request.corpus or request.vectors):
        vectors = "or word vectors (--vectors)" * (method.vectors and name_options)  # a bank's run cannot be given any
        needs.append(in_a_row([say("text to train on"), "(--corpus)" * name_options, vectors]))
    if method.general == "needed" and not request.general:
        needs.append(in_a_row([say("a general corpus"), "(--general)" * name_options]))
    if (method.vectors or method.function.startswith("word2vec")) and not find_spec("gensim"):
        needs.append(say("gensim, which comes with termbank[methods] up to Python 3.13"))
    return needs


def _having(feature: str) -> str:
    return ", ".join(name for name, method in METHODS.items() if getattr(method, feature))


def propose(request: Request, encoder: "Encoder", monitor: Monitor = SILENT) -> list[Card]:
    """A published method's cards, best first, with the method's own scores as their confidence."""
    from aligner.methods.task import Task

    module, function = METHODS[request.method].function.split(".")
    task = Task(request, encoder, monitor)
    return task.cards(getattr(import_module(f"aligner.methods.{module}"), function)(task)) if task.has_terms() else []
