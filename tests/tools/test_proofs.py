"""A text held against a bank at once, alone or with its translation."""

from io import BytesIO

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from aligner.sentence_alignment.surface import align_by_surface
from termbank.api.authentication import create_token
from termbank.cli.main import main
from termbank.sample import CORPUS
from termbank.usage.pairing import paired
from tests.site.world import watching

PROOFS = "/api/banks/heritage/proofs/"


@pytest.fixture
def proof(client, viewer, terms):
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {create_token(viewer, name='test', read_only=True)}"

    def send(text, translation="", **options):
        sent = {"text": text, "translation": translation, **options}
        return client.post(PROOFS, sent, content_type="application/json").json()

    return send


def problems(side):
    return [(problem["text"], problem["kind"], problem["replacements"]) for problem in side["problems"]]


def word_file(*paragraphs):
    document, file = docx.Document(), BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


def test_a_text_alone_shows_its_terms_and_what_to_write_instead(proof):
    text = "😀 Mails et MÉL des musées, un muséum, un ksar."
    proof("")
    with watching() as changed:
        answer = proof(text)
    assert not changed
    assert [text[term["start"] : term["end"]] for term in answer["text"]["terms"]] == ["Mails", "MÉL", "musées"]
    assert problems(answer["text"]) == [("Mails", "forbidden", ["Courriel"]), ("MÉL", "deprecated", ["COURRIEL"])]
    assert [[term["text"] for term in entry["targets"]] for entry in answer["entries"]] == [["بريد إلكتروني"], ["متحف"]]
    assert "muséum" not in str(answer) and len(proof(text, drafts=True)["text"]["terms"]) == 5
    assert problems(proof("نعتني بالإرث")["text"]) == [("الإرث", "forbidden", ["التراث"])]
    assert problems(proof("يوم للإرث")["text"]) == [("لإرث", "forbidden", ["لتراث"])]


def test_a_word_is_not_wrong_where_it_may_be_right(proof, add, bank):
    add("fr mail du jardin", "ar ممشى")
    add("fr week-end", "fr week end:forbidden", "ar عطلة")
    assert problems(proof("Le mail du jardin, les week-ends.")["text"]) == []
    assert problems(proof("Les week ends.")["text"]) == [("week ends", "forbidden", ["week-end"])]
    add("fr mail", "ar مطرقة")
    assert problems(proof("Un mail.")["text"]) == []
    assert problems(proof("وصل بريد إلكتروني.", "Un mail est arrivé.")["translation"]) == [
        ("mail", "forbidden", ["courriel"])
    ]


def test_a_translation_is_judged_by_its_source(proof):
    answer = proof(
        "Le patrimoine est beau.\nLe musée est fermé.\nUn legs ancien.", "الإرث جميل جدا.\nالدار مغلقة.\nهذا إرث قديم."
    )
    assert problems(answer["text"]) == [("musée", "missing", ["متحف"])]
    assert [(one["start"], one["replacements"]) for one in answer["translation"]["problems"]] == [(0, ["التراث"])]


def test_sentences_are_aligned_and_one_without_a_translation_raises_no_alarm(proof):
    omitted = (
        "Le musée, qui fut fondé en 1897 par une société savante, restera fermé pendant toute la durée des travaux."
    )
    text = f"En 2003, le patrimoine a été protégé. {omitted} Voyez la page 12 du courriel."
    answer = proof(text, "في 2003 تمت حماية التراث كله.\nانظر الصفحة 12 من الرسالة.")
    assert [text[one["start"] : one["end"]] for one in answer["untranslated"]] == [omitted]
    assert [problem[:2] for problem in problems(answer["text"])] == [("courriel", "missing")]


def test_no_segment_is_endless():
    for text in ("Un mot de plus. " * 500, "mot " * 2000):
        spans = [first for first, _ in paired(text, text, ["fr", "en"])]
        assert len(spans) > 5 and " ".join(text[start:end] for start, end in spans) == text.strip()


def test_the_aligner_finds_its_way_past_gaps():
    pairs = [line.split("\t") for line in CORPUS.read_text("utf-8").splitlines()[1:151]]
    kept = [number for number in range(len(pairs)) if number % 17 and not 60 < number < 70]
    links = align_by_surface([pair[0] for pair in pairs], [pairs[number][1] for number in kept])
    assert sum((range(number, number + 1), range(at, at + 1)) in links for at, number in enumerate(kept)) > 0.9 * len(
        kept
    )
    assert align_by_surface([], ["a"]) == [(range(0), range(1))]


def test_documents_are_read_and_limits_are_stated(client, proof):
    def read(name, content):
        return client.post(f"{PROOFS}read/", {"file": SimpleUploadedFile(name, content)}).json()

    assert read("a.docx", word_file("Un mail.", "Un musée.")) == {"text": "Un mail.\nUn musée.", "translation": ""}
    assert read("a.tsv", "fr\tar\nle musée\tالمتحف\n".encode()) == {"text": "le musée", "translation": "المتحف"}
    assert "200,000 characters" in read("a.txt", b"Un mot de plus.\n" * 20_000)["error"]["message"]
    assert "a.pdf" in read("a.pdf", b"%PDF-1.4 and no more")["error"]["message"]
    assert "200,000 characters" in proof("a" * 100_001, "b" * 100_000)["error"]["message"]
    assert "5,000 sentences" in proof("A. " * 6000, "B.")["error"]["message"]


def test_the_command_takes_a_text_alone_and_two_documents(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.csv").write_text(
        "id,fr,fr status,en\n1,courriel,preferred,email\n1,mail,forbidden,\n2,musée,,museum\n"
    )
    (tmp_path / "fr.docx").write_bytes(
        word_file("Lisez ce courriel en 2020. Les mails sont longs.", "Le musée ouvre à 9 h.")
    )
    (tmp_path / "en.docx").write_bytes(
        word_file("Read this email in 2020.", "The mails are long. The gallery opens at 9.")
    )

    def check(*arguments):
        status = main(["check", "terms.csv", *arguments, "--from", "fr", "--strict", "--alarms", "alarms.tsv"])
        alarms = [line.split("\t")[:4] for line in (tmp_path / "alarms.tsv").read_text().splitlines()[1:]]
        return status, capsys.readouterr().out.splitlines()[1], alarms

    assert check("fr.docx") == (3, "mail\tforbidden\t1\tcourriel\t", [["1", "forbidden", "mails", "courriel"]])
    assert check("en.docx", "--to", "en") == (0, "email\t\t1\t\tcourriel", [])
    assert check("en.docx", "fr.docx", "--to", "en")[::2] == (3, [["2", "missing", "musée", "museum"]])
