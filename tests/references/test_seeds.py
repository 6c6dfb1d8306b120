from termbank.banks.references import share
from termbank.runs.seeds import seeds_for
from termbank.runs.services import start_run
from tests.references.conftest import enter


def test_seeds_are_the_banks_own_and_then_those_of_references_that_the_person_may_read(
    bank, admin, translator, reference
):
    enter(bank, admin, fr="eau", ar="ماء")
    own = [("eau", "ماء")]
    everything = [*own, ("musée", "متحف"), ("pompe", "مضخة"), ("minaret", "صومعة")]
    assert seeds_for(bank, admin, "fr", "ar")[:2] == (everything, own)
    assert seeds_for(bank, translator, "fr", "ar")[:2] == seeds_for(bank, None, "fr", "ar")[:2] == (own, own)
    share(reference, True)
    assert seeds_for(bank, None, "fr", "ar").all == everything


def test_a_run_does_not_say_which_pairs_a_reference_holds(bank, admin, reference, lists, run_jobs):
    enter(bank, admin, fr="désert", ar="صحراء")
    run = start_run(bank=bank, user=admin, corpora=[lists])
    run_jobs()
    run.refresh_from_db()
    known = [line.split("\t")[0] for line in run.results.read().decode().splitlines() if "your glossary" in line]
    assert known == ["désert"]
    first = bank.cards.get(text="musée").proposals.first()
    assert (first.text, "known" in first.evidence) == ("متحف", False)
