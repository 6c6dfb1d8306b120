"""What follows when a term's text changes."""

from collections.abc import Sequence
from dataclasses import replace

from aligner.text.idf import general_idf
from termbank.glossary.derived import derive, guessed
from termbank.glossary.entries import TERM_FIELDS, Derivation, Entry, Status, Term
from termbank.glossary.identity import related, same_term, twin_of
from termbank.glossary.joining import Joining
from termbank.glossary.status import is_usable


class BannedSpellingError(Exception):
    """The entry holds the new spelling as a deprecated or forbidden term."""


def drop_stale(term: Term, was: Term) -> None:
    """Clear what described the old text and was not given anew, and measure the new one."""
    if same_term(term, was) and term.lemma != was.text:
        return
    stale = {"general_idf", *guessed(was.derived)}
    if not related(term, was):
        stale |= {"lemma", "frequency", "corpus_idf", *was.derived}
    elif was.lemma == was.text:
        stale.add("lemma")
    for name in stale:
        if getattr(term, name) == getattr(was, name):
            setattr(term, name, TERM_FIELDS[name].blank())
            term.derived.pop(name, None)
    measure(term)


def measure(term: Term) -> None:
    derive(term, {"general_idf": general_idf(term.text, term.language)}, Derivation.CORPUS)


def respell(entry: Entry, term: Term, spellings: Sequence[str]) -> None:
    """Give a term the first spelling, and add the others as synonyms. If the entry has it already, they become one."""
    first, *others = spellings
    wanted = replace(term, text=first)
    twin = twin_of(wanted, [other for other in entry.terms if other is not term])
    if twin is None:
        term.text = first
    elif is_usable(term) and not is_usable(twin):
        raise BannedSpellingError(first)
    else:
        drop_stale(wanted, term)
        (joined,) = Joining().join(Entry([twin]), Entry([wanted])).terms
        joined.joined[str(term.id)] = term.text
        if term.status == Status.PREFERRED:
            joined.status = term.status
        entry.terms = [joined if other is twin else other for other in entry.terms if other is not term]
    status = Status.ADMITTED.value if is_usable(term) else term.status
    for text in others:
        synonym = Term(term.language, text, status, pos=term.pos, origin=term.origin, approval=term.approval)
        synonym.derived = {name: how for name, how in term.derived.items() if name == "pos"}
        if not twin_of(synonym, entry.terms):
            entry.terms.append(synonym)
