"""To mend a failure here, see "Texts and languages" in docs/contributing.md."""

import ast
import re

import pytest
from django.conf import settings

from scripts.messages import ROOT, Text, fault, forms_of, marked, sources
from termbank.cli.main import main
from termbank.wording import catalogues

LANGUAGES = [code for code, _ in settings.LANGUAGES[1:]]
# What only an operator or a program reads.
IN_ENGLISH = r"termbank/(backups/|api/resources/|(assistant|environment|secret|server|settings)\.py)"
SHOW_THEIR_FIRST = (
    r"(?!Type|Value|Runtime|Key|Lookup|NotImplemented|Assertion)\w+Error|PermissionDenied|\w+\.notes\.append"
)
SHOW_THEIR_FIRST += r"|(?!log\.|parser\.)[\w.\[\]]+\.(error|nothing_read|progress|note|note_line)|[\w.]*file\.set_aside"
SHOW_THEIR_SECOND = r"messages\.(error|warning|info|success)|[\w.]+\.add_error|Fix"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_message_is_translated(language):
    catalogue = catalogues.read(language)
    entries = {Text.of(entry): entry for entry in catalogue}
    wrong = [f"{one.text!r} is missing" for one in marked() if one not in entries]
    for one, entry in entries.items():
        problem = "is fuzzy" if entry.fuzzy else fault(one, forms_of(entry), catalogue)
        if problem := problem if one in marked() else "is no longer used":
            wrong.append(f"{one.text!r} {problem}")
    assert not wrong, f"{len(wrong)} messages, such as:\n" + "\n".join(wrong[:20])


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations_follow_the_glossary_of_the_interface(language, tmp_path):
    glossary, catalogue, misses = (
        catalogues.FOLDER / f"glossary.{language}.tsv",
        catalogues.read(language),
        tmp_path / "misses.csv",
    )
    assert len(glossary.read_text("utf-8").splitlines()) > 10
    arguments = [str(glossary), catalogue.fpath, "--from", "en", "--to", language, "--alarms", str(misses)]
    assert main(["check", *arguments, "--strict"]) == 0, misses.read_text("utf-8")


@pytest.mark.parametrize(
    ("forms", "problem"),
    [
        (["لا شيء", "واحد", "اثنان", "%(count)s", "%(count)s", "%(count)s"], ""),
        (["لا شيء", "واحد", "اثنان", "بعض", "%(count)s", "%(count)s"], "needs the placeholders %(count)s in form 4"),
        (["%(number)s"] * 6, "needs the placeholders %(count)s in form 1"),
        (["%(count)s"] * 2, "needs 6 forms"),
        (["<b>%(count)s</b>"] * 6, "needs the same HTML tags"),
        (["%(count)s %"] * 6, "has a stray %"),
        ([""] * 6, "is not translated"),
    ],
)
def test_a_faulty_translation_is_found(forms, problem):
    assert fault(Text("%(count)s term", "%(count)s terms"), forms, catalogues.read("ar")) == problem


def test_every_value_has_a_name():
    assert [one.text for one in marked() if re.search(r"%[sdg]\b|%\(\w+\)[^s]|\n", one.text.replace("%%", ""))] == []


def is_bare_text(node):
    if isinstance(node, ast.IfExp | ast.BinOp | ast.JoinedStr):
        return any(map(is_bare_text, ast.iter_child_nodes(node)))
    return isinstance(node, ast.Constant) and bool(re.search(r"[A-Za-z]{3}", str(node.value or "")))


def test_errors_notes_and_progress_labels_are_marked():
    found = []
    for path in sources():
        if path.suffix != ".py" or re.match(IN_ENGLISH, name := path.relative_to(ROOT).as_posix()):
            continue
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not isinstance(call, ast.Call):
                continue
            called = ast.unparse(call.func).removeprefix("forms.")
            place = 1 if re.fullmatch(SHOW_THEIR_SECOND, called) else 0 if re.fullmatch(SHOW_THEIR_FIRST, called) else 9
            found += [f"{name}:{call.lineno}" for argument in call.args[place : place + 1] if is_bare_text(argument)]
    assert found == []
