import io

import pytest

from termbank.formats.writers import PROFILES
from termbank.glossary.entries import Entry, Term
from termbank.readiness import prepare


@pytest.fixture
def entry():
    """Make an entry. A term is its text, or a dict of its fields."""

    def make(source, *targets, languages=("en", "lv"), **fields):
        sides = [(languages[0], source), *((languages[1], target) for target in targets)]
        terms = [Term(code, **(term if isinstance(term, dict) else {"text": term})) for code, term in sides]
        return Entry(terms, **fields)

    return make


@pytest.fixture
def export():
    """Give the bytes of an export and its notices."""

    def run(entries, name, languages=("en", "lv"), **options):
        glossary, out = prepare.prepare(entries, PROFILES[name], languages, **options), io.BytesIO()
        prepare.write(glossary, PROFILES[name], out)
        return out.getvalue(), glossary.notices

    return run


@pytest.fixture
def add(bank, admin):
    """Add a French and Arabic entry to the bank."""
    from termbank.banks.editing import add_entry

    def make(source, *targets, **fields):
        sides = [("fr", source), *(("ar", target) for target in targets)]
        terms = [{"language": code, **(term if isinstance(term, dict) else {"text": term})} for code, term in sides]
        return add_entry(bank=bank, user=admin, fields=fields, terms=terms)

    return make


@pytest.fixture
def heritage(add):
    add("minaret", "مئذنة", {"text": "برج", "status": "forbidden"}, domain="Architecture")
    add("calligraphie", "فن الخط", domain="Arts; Writing")
    add("ville", "مدينة", domain="Architecture")
    add("citadelle", "قلعة", domain="Architecture")
    add("citadelle", "حصن", domain="Military")
    add("burnous (vêtement)", "برنوس")


@pytest.fixture
def memory(bank):
    """Parallel text in which `calligraphie` has a rival translation and `minaret` a forbidden one."""
    from termbank.corpora.models import Corpus, Document, Segment

    pairs = [
        ("La calligraphie orne les murs.", "الكتابة تزين الجدران."),
        ("La calligraphie demande de la patience.", "الكتابة تتطلب صبرا."),
        ("La calligraphie est enseignée ici.", "فن الخط يدرس هنا."),
        ("Les minarets dominent la place.", "تطل المآذن على الساحة."),
        ("Le minaret est très ancien.", "البرج قديم جدا."),
    ]
    languages = {"source_language": "fr", "target_language": "ar"}
    corpus = Corpus.objects.create(bank=bank, name="Guide", kind="parallel", visible=True, segment_count=5, **languages)
    document = Document.objects.create(corpus=corpus, name="guide.tsv", state="ready", segment_count=5)
    Segment.objects.bulk_create(
        Segment(document=document, position=place, source=source, target=target)
        for place, (source, target) in enumerate(pairs)
    )
    return corpus


@pytest.fixture
def finished(run_jobs):
    def finish(output):
        run_jobs()
        output = type(output).objects.get(pk=output.pk)
        assert output.finished_at, output.job.error
        return output

    return finish


@pytest.fixture
def assess(bank, admin, finished):
    """Make a readiness report on the bank as it is now."""
    from termbank.exports.reports import start_report
    from termbank.exports.scope import Scope

    def make(engine="deepl", **scope):
        return finished(start_report(scope=Scope(bank, "fr", "ar", **scope), user=admin, engine=engine))

    return make


@pytest.fixture
def report(heritage, memory, assess):
    return assess()
