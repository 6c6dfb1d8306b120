"""`termbank convert`: write a glossary in another format."""

import argparse
from functools import partial
from io import BytesIO
from pathlib import Path

from aligner.errors import UserError
from termbank.cli.output import SHEETS, output, protect_inputs, say, say_notes, suffix_of, write_table
from termbank.formats.files import InputFile, as_file
from termbank.formats.writers import PROFILES
from termbank.formats.writers.profile import Glossary, Notice, Profile
from termbank.glossary.entries import Entry
from termbank.glossary.status import with_drafts
from termbank.readiness.evidence import Evidence, gather_evidence
from termbank.readiness.findings import BLOCKING, OVERRIDABLE
from termbank.usage.direction import one_direction

KEEPABLE = [rule for rule in OVERRIDABLE if rule in BLOCKING]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a glossary in any format that Termbank reads")
    parser.add_argument("--from", dest="source", metavar="LANGUAGE", help="the source language")
    parser.add_argument("--to", dest="target", metavar="LANGUAGE", help="the target language")
    parser.add_argument("--format", required=True, type=str.lower, choices=PROFILES, metavar="NAME", help="%(choices)s")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument("--sheet", metavar="NAME", help="only this sheet; default: every sheet that holds terms")
    parser.add_argument("--domain", default="", help="only the entries of this domain")
    parser.add_argument("--search", default="", metavar="TEXT", help="only the entries with a term that holds this")
    parser.add_argument("--drafts", action="store_true", help="use draft terms too, as if they were approved")
    parser.add_argument("--left-out", type=Path, metavar="FILE", help="list what was left out in this CSV file")
    mt = parser.add_argument_group("machine translation")
    mt.add_argument(
        "--keep",
        action="append",
        default=[],
        choices=[*KEEPABLE, "all"],
        metavar="RULE",
        help="export the terms that this rule would hold back: %(choices)s",
    )
    mt.add_argument("--corpus", type=Path, metavar="FILE", help="parallel text to judge the terms on")
    mt.add_argument("--readiness", type=Path, metavar="FILE", help="write every finding to this CSV file")
    mt.add_argument("--vocabulary", type=Path, metavar="FILE", help="your MT system's vocabulary, for --readiness")


def run(args: argparse.Namespace) -> None:
    from termbank.formats.readers import read_glossary, read_pairs
    from termbank.glossary.languages import parse_language
    from termbank.readiness.prepare import prepare, write
    from termbank.readiness.scope import limited

    protect_inputs([args.output, args.left_out, args.readiness], [args.file, args.corpus, args.vocabulary])
    if args.vocabulary and not args.readiness:
        raise UserError("--vocabulary only adds findings, so give --readiness FILE to write them to.")
    profile = _profile(args.format, args.output)
    given = [parse_language(code) if code else None for code in (args.source, args.target)]
    entries = read_glossary(file := as_file(args.file), given[0], given[1], args.sheet)
    corpus = as_file(args.corpus) if args.corpus else None
    directed = profile.holds != "concepts" or any(given) or args.readiness
    languages = (
        _direction(entries, *given, whole=profile.holds == "concepts" and not args.readiness) if directed else []
    )
    if not (entries := limited(entries, args.domain, args.search)):
        raise UserError(f"No entry of {args.file} is in that domain or matches that search.")
    segments = list(read_pairs(corpus, *languages)) if corpus and len(languages) == 2 else []
    say_notes(file, corpus)
    judged = segments and (args.readiness or profile.holds == "mt")
    used = list(with_drafts(entries)) if args.drafts else entries
    evidence = gather_evidence(one_direction(used, *languages), segments) if judged else {}
    if args.readiness:
        _write_readiness(args, used, languages, profile, evidence)
    keep = KEEPABLE if "all" in args.keep else args.keep
    glossary = prepare(
        entries, profile, languages, title=args.file.stem, evidence=evidence, keep=keep, drafts=args.drafts
    )
    if profile.holds == "concepts":
        profile = _with_pictures(profile, glossary, file, args.output)
    try:
        with output(args.output) as out:
            write(glossary, profile, out)
    finally:
        _report(glossary.notices, args.left_out)
    unit = "entries" if profile.holds == "concepts" else f"pairs from {languages[0]} to {languages[1]}"
    left_out = sum(notice.action == "left out" for notice in glossary.notices)
    say(f"{profile.label}: {glossary.size:,} {unit} written" + (f", {left_out:,} left out." if left_out else "."))


def _with_pictures(profile: Profile, glossary: Glossary, file: InputFile, path: Path | None) -> Profile:
    """The pictures of a ZIP go into a ZIP. Any other output says that it has only their names."""
    from termbank.formats.images import pictures_in, readdress
    from termbank.formats.readers.detect import is_archive
    from termbank.formats.writers.tbx import with_pictures

    found = dict(pictures_in(file, glossary.entries, refused=say)) if is_archive(file) else {}
    glossary.pictures = {image.address: partial(BytesIO, image.content) for image in found.values()}
    packed = with_pictures(profile, glossary) if suffix_of(path) == ".zip" else profile
    if packed.suffix == ".zip":
        readdress(glossary.entries, {address: image.address for address, image in found.items()})
    elif found:
        say("Only the pictures' names are written. To keep their files, write TBX or multiterm-zip to a .zip file.")
    return packed


def _profile(name: str, path: Path | None) -> Profile:
    """Our own table comes in the kind of file that its name says."""
    profile, suffix = PROFILES[name], suffix_of(path)
    if suffix not in SHEETS or suffix == profile.suffix:
        return profile
    if name in ("csv", "tsv", "xlsx"):
        return PROFILES[suffix[1:]]
    raise UserError(f"A file for {profile.label} is no {suffix[1:].upper()} file; give it the ending {profile.suffix}.")


def _direction(entries: list[Entry], source: str | None, target: str | None, *, whole: bool) -> list[str]:
    """A glossary in two languages needs no --from and --to: its first language is the source."""
    from termbank.glossary.languages import list_languages, same_language

    present = list(dict.fromkeys(term.language for entry in entries for term in entry.terms))
    if source and source == target:
        raise UserError("--from and --to name the same language.")
    for code in filter(None, (source, target)):
        if not any(same_language(code, other) for other in present) and not any(e.do_not_translate for e in entries):
            raise UserError(
                f"The glossary has no terms in {list_languages([code])}; it holds {list_languages(present)}."
            )
    others = [code for code in present if code not in (source, target)]
    if whole and not (source and target):
        return [source, *others] if source else [*others, str(target)]
    if len(present) == 1 and not (source and target):
        raise UserError(f"The glossary holds only {list_languages(present)}, and this format needs pairs.")
    if [source, target].count(None) not in (0, len(others)):
        raise UserError(f"The glossary holds {list_languages(present)}; choose a direction with --from and --to.")
    return [source or others.pop(0), target or others.pop(0)]


def _write_readiness(
    args: argparse.Namespace,
    entries: list[Entry],
    languages: list[str],
    profile: Profile,
    evidence: dict[str, Evidence],
) -> None:
    from termbank.readiness.report import assess, finding_rows
    from termbank.readiness.vocabulary import read_vocabulary

    vocabulary = read_vocabulary(as_file(args.vocabulary)) if args.vocabulary else None
    findings = assess(one_direction(entries, *languages), profile, evidence=evidence, vocabulary=vocabulary)
    write_table(finding_rows(findings), args.readiness, ".csv")


def _report(notices: list[Notice], path: Path | None) -> None:
    from termbank.readiness.prepare import notice_rows

    if path:
        write_table(notice_rows(notices), path, ".csv")
        return
    for notice in notices:
        pair = " → ".join(filter(None, (notice.source, notice.target)))
        say(f"{notice.action.capitalize()}: {f'{pair}: ' if pair else ''}{notice.reason}")
    if any(notice.rule == "draft" for notice in notices):
        say("To export the drafts too, add --drafts.")
    if rules := sorted({notice.rule for notice in notices}.intersection(KEEPABLE)):
        say(f"To export the terms that were held back, add {' '.join(f'--keep {rule}' for rule in rules)}.")
