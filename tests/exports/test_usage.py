import json

import pytest

from termbank.readiness.annotation import annotate
from termbank.usage.check import check
from termbank.usage.direction import one_direction
from termbank.usage.layouts import LAYOUTS
from termbank.usage.training import training_data


@pytest.fixture
def alarms(entry):
    def run(languages, glossary, source, target):
        entries = [entry(*terms, languages=languages) for terms in glossary]
        uses = check(one_direction(entries, *languages), [(source, target)])
        assert any(use.places or use.strays for use in uses)
        return [(use.source.text, alarm.kind) for use in uses for alarm in use.alarms]

    return run


@pytest.mark.parametrize(
    ("languages", "pair", "source", "target"),
    [
        (("fr", "ru"), ("infection virale", "вирусная инфекция"), "des infections virales", "от вирусных инфекций"),
        (("fr", "ar"), ("vaccin", "لقاح"), "Il parle des vaccins.", "وللقاحات فوائد."),
        (("en", "lv"), ("brake pedal", "bremžu pedālis"), "Press the brake pedal.", "Nospiediet bremžu pedāli."),
        (("en", "fr"), ("primary school", "école primaire"), "primary schools", "écoles maternelles et primaires"),
        (("en", "de"), ("filter", "Filter"), "Change the air filter.", "Wechseln Sie den Luftfilter."),
        (("en", "lv"), ("tire", "riepa"), "He is tired.", "Viņš ir noguris."),
        (("en", "lv"), ({"text": "control", "pos": "noun"}, "vadība"), "They can control the car.", "Viņi vada auto."),
    ],
)
def test_a_right_translation_raises_no_alarm(alarms, languages, pair, source, target):
    assert alarms(languages, [pair], source, target) == []


@pytest.mark.parametrize(
    ("pair", "source", "target"),
    [
        (("organ", "organe"), "The organ failed.", "L'organisation a échoué."),
        (("primary school", "école primaire"), "a primary school", "une école secondaire"),
        (("vitamin A", "vitamine A"), "Take vitamin A.", "Prenez de la vitamine D."),
        (("sugar-free gum", "gomme sans sucre"), "sugar-free gum", "gomme au sucre"),
    ],
)
def test_a_wrong_translation_that_looks_alike_is_missed(alarms, pair, source, target):
    assert alarms(("en", "fr"), [pair], source, target) == [(pair[0], "missing")]


def test_each_occurrence_needs_its_own_target(alarms):
    glossary = [("brake", "frein"), ("parking brake", "frein de stationnement")]
    twice = "Check the brake, then release the brake.", "Vérifiez le frein, puis relâchez le levier."
    nested = "The parking brake is a brake.", "Le frein de stationnement est un levier."
    assert alarms(("en", "fr"), glossary, *twice) == [("brake", "fewer")]
    assert alarms(("en", "fr"), glossary, *nested) == [("brake", "missing")]
    assert alarms(("en", "fr"), glossary, "The parking brake.", "Le frein de stationnement.") == []


def test_a_forbidden_term_is_reported_unless_it_is_part_of_the_right_one(alarms):
    glossary = [
        ("email", "courrier électronique", *({"text": text, "status": "forbidden"} for text in ("mail", "courrier")))
    ]
    assert alarms(("en", "fr"), glossary, "Send emails.", "Envoyez des mails.") == [("email", "forbidden")]
    assert alarms(("en", "fr"), glossary, "Send an email.", "Envoyez un courrier électronique.") == []


def test_an_acronym_is_not_the_common_word(entry):
    (use,) = check(one_direction([entry("WHO", "PVO")], "en", "lv"), [("Who knows who came?", "Kas zina?")])
    assert not use.places


def test_rivals_are_whole_phrases(entry):
    segments = [
        ("The gearbox is noisy.", "La boîte de vitesses est bruyante."),
        ("Drain the gearbox slowly.", "Vidangez la boîte de vitesses lentement."),
        ("A new gearbox costs little.", "Une boîte de vitesses neuve coûte peu."),
        ("The gearbox works.", "La transmission fonctionne."),
    ]
    (use,) = check(one_direction([entry("gearbox", "transmission", languages=("en", "fr"))], "en", "fr"), segments)
    assert (use.segments, use.followed, use.missed) == (4, 1, 3)
    assert [(rival.text, rival.segments) for rival in use.rivals] == [("boîte de vitesses", {0, 1, 2})]


@pytest.mark.parametrize(
    ("layout", "line"),
    [
        ("tla", r"Fit the <b> brake pedals <t> pédale de frein <\t> a|b <b> gasket <t> joint <\t> ."),
        ("eta", r"Fit the <b> brake pedals <t> pédale de frein <\t> a|b <b> gasket <t> joints <\t> ."),
        ("tla-factors", "Fit|W the|W brake|S pedals|S pédale|T de|T frein|T a&#124;b|W gasket|S joint|T .|W"),
        (
            "tla-json",
            {"text": "Fit the brake pedals pédale de frein a|b gasket joint .", "factors": ["W W S S T T T W S T W"]},
        ),
        (
            "constraints",
            {
                "text": "Fit the brake pedals a|b gasket.",
                "constraints": ["pédale de frein", "joints"],
                "avoid": ["garniture"],
            },
        ),
        (
            "wmt",
            {
                "en": "Fit the brake pedals a|b gasket.",
                "terms": {"brake pedals": ["pédale de frein"], "gasket": ["joint"]},
            },
        ),
    ],
)
def test_annotations_take_the_longest_match(entry, layout, line):
    glossary = [
        ("brake", "frein"),
        ("brake pedal", "pédale de frein"),
        ("gasket", "joints", {"text": "garniture", "status": "deprecated"}),
    ]
    direction = one_direction([entry(*terms, languages=("en", "fr")) for terms in glossary], "en", "fr")
    (sentence,) = annotate(direction, ["Fit the brake pedals a|b gasket."])
    written = LAYOUTS[layout].render(sentence, ("en", "fr"))
    assert (written if isinstance(line, str) else json.loads(written)) == line


def test_an_annotation_does_not_cut_an_arabic_word(entry):
    direction = one_direction([entry("لقاح", "vaccin", languages=("ar", "fr"))], "ar", "fr")
    (sentence,) = annotate(direction, ["وللقاحات فوائد"])
    assert LAYOUTS["tla"].render(sentence, ("ar", "fr")) == r"<b> وللقاحات <t> vaccin <\t> فوائد"


def test_stems_find_more_than_lemmas_and_mt_ready_finds_less(entry):
    direction = one_direction([entry("lubrication", "eļļošana"), entry("sport", "sports")], "en", "lv")

    def targets(**options):
        return [mark.exact for mark in annotate(direction, ["A sport needs no lubricants."], **options)[0].marks]

    assert (targets(), targets(by="stem"), targets(mt_ready=True)) == (["sports"], ["sports", "eļļošana"], [])


def test_training_data_marks_words_and_phrases_with_their_own_translations(entry):
    things = {"bomba": "pompe", "válvula": "soupape", "rueda": "roue", "cadena": "chaîne", "correa": "courroie"}
    kinds = {"hidráulica": "hydraulique", "eléctrica": "électrique", "mecánica": "mécanique", "metálica": "métallique"}
    verbs = {"cambiamos": "changeons", "limpiamos": "nettoyons", "revisamos": "inspectons", "quitamos": "retirons"}
    phrases = {
        (f"{thing}s {kind}s", f"{noun} {adjective}", f"{noun}s {adjective}s")
        for thing, noun in things.items()
        for kind, adjective in kinds.items()
    }
    segments = [
        (f"Nosotros {verb} las {source}.", f"Nous {verbs[verb]} les {target}.")
        for verb in verbs
        for source, _, target in sorted(phrases)
    ]
    direction = one_direction([entry("correa", "courroie", languages=("es", "fr"))], "es", "fr")
    sentences = training_data(direction, segments)
    assert [(sentence.text, sentence.translation) for sentence in sentences] == segments
    marks = {(s.text[mark.start : mark.end], mark.lemma, mark.exact) for s in sentences for mark in s.marks}
    assert {("correas", "courroie", "courroies"), ("bombas", "pompe", "pompes")} <= marks
    assert set() < {mark for mark in marks if " " in mark[0]} <= phrases
    assert any(not sentence.marks for sentence in sentences) and sentences == training_data(direction, segments)
