import json
from types import SimpleNamespace

import pytest

from aligner.errors import UserError
from termbank.formats.files import as_file
from termbank.formats.writers import PROFILES
from termbank.glossary.entries import Entry, Term
from termbank.readiness.evidence import gather_evidence
from termbank.readiness.forms import citation_forms, without_notes
from termbank.readiness.report import assess
from termbank.readiness.rulings import Ruling, Rulings
from termbank.readiness.selection import select
from termbank.readiness.splitting import shorter_pairs
from termbank.readiness.vocabulary import read_vocabulary
from termbank.usage.direction import one_direction

ORGAN = [
    ("The organ was transplanted in May.", "Orgāns tika pārstādīts maijā."),
    ("Each organ needs oxygen.", "Katram orgānam vajag skābekli."),
    ("The organ stands in the cathedral.", "Ērģeles atrodas katedrālē."),
    ("An organ has hundreds of pipes.", "Ērģelēm ir simtiem stabuļu."),
    ("The organ was tuned yesterday.", "Ērģeles vakar noskaņoja."),
]


def found(entries, rule, languages=("en", "lv"), segments=(), **options):
    direction = one_direction(entries, *languages)
    findings = assess(direction, evidence=gather_evidence(direction, segments), **options)
    return {finding.source: finding for finding in findings if finding.rule == rule}


def chosen(entries, profile=None, **options):
    selection = select(one_direction(entries, "en", "lv"), profile, **options)
    return {pair.source.text: pair.target.text for pair in selection.pairs}


def test_common_words_are_too_general_and_terms_are_not(entry):
    general = ["sport", "prize", "deaths", "prizes", "next year"]
    terms = ["angular ball bearing", "ball peen hammer", "companion flange", "power line", "gasket", "WHO", "C++"]
    assert list(found([entry(text, "x") for text in general + terms], "general")) == general


def test_a_term_that_fills_its_own_corpus_is_not_general(entry):
    segments = [(f"Replace gasket {n} now.", f"Nomainiet blīvi {n}.") for n in range(50)]
    direction = one_direction([entry("gasket", "blīve")], "en", "lv")
    findings = assess(direction, evidence=gather_evidence(direction, segments))
    assert not [finding for finding in findings if finding.blocking]


def test_generality_in_capitals_and_in_arabic(entry):
    shouted = [entry(text, "x", languages=("fr", "ar")) for text in ("ART", "ENLUMINURE", "MINARET", "MOUCHARABIEH")]
    assert list(found(shouted, "general", ("fr", "ar"))) == ["ART"]
    arabic = [entry(text, "x", languages=("ar", "fr")) for text in ("مدينة", "مئذنة")]
    assert list(found(arabic, "general", ("ar", "fr"))) == ["مدينة"]


def test_a_name_that_is_not_translated_is_kept_though_it_is_a_common_word(entry):
    assert chosen([entry("Apple", "Ābols", do_not_translate=True)]) == {"Apple": "Apple"}


def test_a_preferred_target_settles_synonyms_but_not_two_entries(entry):
    preferred = {"text": "blīve", "status": "preferred"}
    assert chosen([entry("gasket", {"text": "starplika", "status": "admitted"}, preferred)]) == {"gasket": "blīve"}
    assert chosen([entry("gasket", "starplika", "blīve")]) == {}
    assert chosen([entry("gasket", preferred), entry("Gasket", {"text": "starplika", "status": "preferred"})]) == {}


def test_the_suggested_target_is_the_one_that_the_corpus_uses(entry):
    segments = [("Fit the gasket.", "Uzlieciet blīvi."), ("A gasket leaks.", "Blīve tek.")]
    finding = found([entry("gasket", "starplika", "blīve")], "targets", segments=segments)["gasket"]
    assert finding.fixes[0].texts == ["blīve"] and "in 2 of 2 segments" in finding.evidence[0]


def test_a_target_that_one_entry_forbids_is_not_taken_from_another(entry):
    forbidding = entry("gasket", "blīve", {"text": "starplika", "status": "forbidden"})
    assert chosen([entry("gasket", "starplika"), forbidding]) == {"gasket": "blīve"}


def test_case_tells_terms_apart_only_where_it_is_meant_to(entry):
    entries = [entry("ABS", "ABS"), entry("abs", "prese"), entry({"text": "Tappet", "case_sensitive": True}, "Tapets")]
    assert chosen([*entries, entry("tappet", "izcilnis")]).keys() == {"ABS", "abs", "Tappet", "tappet"}
    assert chosen([entries[2], entry("Tappet", "izcilnis")]) == {}


def test_a_source_that_the_corpus_translates_two_ways_is_ambiguous(entry):
    finding = found([entry("organ", "orgāns")], "rivals", segments=ORGAN)["organ"]
    assert finding.blocking and finding.fixes[1].texts[0].lower().startswith("ērģel")
    assert not found([entry("organ", "orgāns")], "rivals", segments=ORGAN[:2])


def test_a_word_with_no_stated_part_of_speech_may_be_unclear(entry):
    words = ["control", "dry", "gasket", "tighten", "beard", {"text": "clamp", "pos": "noun"}]
    assert list(found([entry(word, "x") for word in words], "part-of-speech")) == ["control", "dry"]


def test_the_corpus_decides_the_part_of_speech(entry):
    nouns = ["The control is on the left.", "Turn the control to zero.", "A control was added to the panel."]
    verbs = ["They control the engine.", "You can control the speed.", "It is used to control the flow."]

    def judged(word, sentences):
        return found([entry(word, "vadība")], "part-of-speech", segments=[(text, "vadība") for text in sentences])

    assert not judged("control", nouns)
    assert "noun and verb" in judged({"text": "control", "pos": "noun"}, nouns + verbs)["control"].reason


def test_a_wordy_term_is_split_into_pairs(entry):
    source = "adopt the powers laid down in the Emergency Powers Act"
    target = "adopter les pouvoirs prévus par la loi sur les pouvoirs d'urgence"
    entries = [
        entry(source, target, languages=("en", "fr")),
        entry("heavy duty diesel engine", "x", languages=("en", "fr")),
    ]
    ((text, finding),) = found(entries, "wordy", ("en", "fr")).items()
    assert text == source and "Emergency Powers" in finding.fixes[0].texts
    pairs = shorter_pairs(finding.fixes[0].texts, target, "en", "fr")
    assert "urgence" in pairs[next(text for text in pairs if "mergency" in text)][0]


@pytest.mark.parametrize(
    ("text", "spellings", "note"),
    [
        ("organ (music)", ["organ"], "music"),
        ("[obsolete] wireless set", ["wireless set"], "obsolete"),
        ("valve(s)", ["valve"], ""),
        ("hood / bonnet", ["hood", "bonnet"], ""),
        ("intake/exhaust valve", ["intake valve", "exhaust valve"], ""),
        ("fuel pipe/fuel line", ["fuel pipe", "fuel line"], ""),
        ("km/h", ["km/h"], ""),
        ("iron(III) oxide", ["iron(III) oxide"], ""),
        ("(blank)", ["(blank)"], ""),
    ],
)
def test_notes_come_out_of_a_term(text, spellings, note):
    assert without_notes(text) == (spellings, note)


def test_citation_forms_are_proposed_only_where_sure(entry):
    pairs = [("intake valves", "ieplūdes vārsts"), ("the crankshaft", "kloķvārpsta"), ("pliers", "knaibles")]
    pairs += [("valve cover", "vārsta vāks"), ("aquaplaning", "akvaplanēšana")]
    findings = found([entry(*pair) for pair in pairs], "form")
    fixes = {text: [edit.spellings for edit in finding.fixes[0].edits] for text, finding in findings.items()}
    assert fixes == {"intake valves": [["intake valve"]], "the crankshaft": [["crankshaft"]]}


@pytest.mark.parametrize(
    ("languages", "given", "cited"),
    [
        (("fr", "ar"), ("contrats", "عقود"), ("contrat", "عقد")),
        (("fr", "ar"), ("Maldives", "جزر المالديف"), None),
        (("fr", "ar"), ("infirmière", "ممرضة"), None),
        (("fr", "ar"), ("dommages et intérêts", "تعويضات"), None),
        (("fr", "ar"), ("oreillons", "نكاف"), None),
        (("en", "tr"), ("refrigerator", "buzdolabı"), None),
    ],
)
def test_an_entered_term_is_presumed_to_be_in_its_form(languages, given, cited):
    source, target = (Term(language=code, text=text) for code, text in zip(languages, given, strict=True))
    assert citation_forms([SimpleNamespace(source=source, target=target)], *languages) == [cited or given]


def test_a_term_should_agree_with_the_term_inside_it(entry):
    pairs = [("tire", "riepa"), ("spare tire", "rezerves ritenis"), ("tire wear", "riepu nodilums")]
    assert list(found([entry(*pair) for pair in pairs], "inconsistent")) == ["spare tire"]


def test_advice_holds_nothing_back(entry):
    entries = [entry("gaskets (rubber)", "blīve")]
    assert found(entries, "metadata") and found(entries, "notes")
    assert chosen(entries) == {"gaskets (rubber)": "blīve"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("model.vocab", "<unk>\t0\n▁gas\t-1.5\nket\t-2\n▁bl\t-3\nīve\t-4\n▁fl\t-5\n"),
        ("bpe.txt", "gas@@ 40\nket 30\nbl@@ 9\nīve 2\nfl@@ 1\nange@@ 1\n"),
        ("vocab.txt", "[UNK]\ngas\n##ket\nbl\n##īve\nfl\nange\n"),
        ("vocab.yml", '</s>: 0\n"▁gas": 1\nket: 2\n▁blīve: 3\n'),
        ("vocab.json", json.dumps({"gasket": 0, "blīve": 1})),
    ],
)
def test_terms_outside_the_vocabulary(tmp_path, entry, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    entries = [entry("gasket", "blīve"), entry("flange", "blīve")]
    assert list(found(entries, "vocabulary", vocabulary=read_vocabulary(as_file(tmp_path / name)))) == ["flange"]


def test_a_byte_level_vocabulary_is_refused(tmp_path):
    (tmp_path / "vocab.json").write_text(json.dumps({"Ġthe": 0, "a": 1}))
    with pytest.raises(UserError, match="byte-level"):
        read_vocabulary(as_file(tmp_path / "vocab.json"))


def ruling(source, rule, action, target="", domain=""):
    return Ruling(rule, action, [Term("en", source)], Term("lv", target) if target else None, domain)


def test_rulings_settle_findings(entry):
    entries = [entry("sport", "sports"), entry("gasket", "starplika", "blīve"), entry("flange", "atloks")]
    rulings = Rulings(
        [
            ruling("Sport", "general", "override"),
            ruling("gasket", "targets", "commit", "blīve"),
            ruling("flange", "vocabulary", "exclude"),
        ]
    )
    assert chosen(entries, rulings=rulings) == {"sport": "sports", "gasket": "blīve"}
    assert chosen([entry("gasket", "starplika", "paplāksne")], rulings=rulings) == {}
    settled_since = entry("gasket", {"text": "starplika", "status": "preferred"}, "blīve")
    assert chosen([settled_since], rulings=rulings) == {"gasket": "starplika"}


def test_a_limit_binds_one_engine_and_only_another_target_gets_round_it(entry):
    entries = [entry("gasket", {"text": "+blīve", "status": "preferred"}, "starplika")]
    amazon, deepl = PROFILES["amazon"], PROFILES["deepl"]
    assert chosen(entries, amazon, rulings=Rulings([ruling("gasket", "limit", "override")]), keep=["limit"]) == {}
    other = Rulings([ruling("gasket", "limit", "commit", "starplika")])
    assert chosen(entries, amazon, rulings=other) == {"gasket": "starplika"}
    assert chosen(entries, deepl, rulings=other) == {"gasket": "+blīve"}


def test_an_acronym_takes_the_acronym_and_its_full_form_the_full_form():
    terms = [
        Term("en", "anti-lock braking system", "preferred"),
        Term("en", "ABS", "admitted", type="acronym"),
        Term("lv", "bremžu pretbloķēšanas sistēma", "preferred"),
        Term("lv", "BPS", "admitted", type="acronym"),
    ]
    assert chosen([Entry(terms)]) == {"anti-lock braking system": "bremžu pretbloķēšanas sistēma", "ABS": "BPS"}
