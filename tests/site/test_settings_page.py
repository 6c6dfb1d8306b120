"""A bank's settings, and all that hangs on its languages."""

import pytest
from django.apps import apps
from django.core import serializers
from django.test import RequestFactory

from aligner.errors import UserError
from termbank.banks import editing, relabelling
from termbank.banks.entries import bank_entries
from termbank.banks.models import Bank
from termbank.banks.recognition import recognize
from termbank.corpora.concordance import concordance
from termbank.exports.scope import Scope
from termbank.home import configuring
from termbank.home.configuring import change_settings
from termbank.jobs import services
from termbank.jobs.services import enqueue
from termbank.review import deciding
from termbank.review.views.pages import named_queue
from tests.forms import browser_client, form_in
from tests.site.world import addresses


def opened(client):
    return form_in(client.get("/banks/heritage/settings/"), "Save")


def test_a_stale_form_keeps_a_colleagues_setting_and_asks_about_a_clash(admin):
    mine, theirs = browser_client(admin), browser_client(admin)
    stale = opened(mine)
    opened(theirs).typed({"guidelines": "Be brief.", "domain": "Law"}).send(theirs)
    stale.typed({"name": "Mine"}).send(mine)
    assert list(Bank.objects.values_list("name", "guidelines")) == [("Mine", "Be brief.")]
    clash = stale.typed({"guidelines": "Be exact."}).send(mine)
    assert (clash.status_code, Bank.objects.get().guidelines) == (409, "Be brief.")
    assert "It is now: Be brief." in clash.text
    form_in(clash, "Save").send(mine)
    assert list(Bank.objects.values_list("name", "domain", "guidelines")) == [("Mine", "Law", "Be exact.")]


def test_a_language_that_cards_corpora_or_a_job_use_stays(bank, admin):
    change_settings(bank, {"languages": ["fr", "ar", "en"]})
    pair = {"source_language": "fr", "target_language": "en"}
    for make, message in (
        (lambda: bank.cards.create(text="abri", state="pending", **pair), "cards to review"),
        (lambda: bank.corpora.create(name="Texts", visible=True, **pair), "corpora"),
        (lambda: enqueue("import", bank, admin, {}), "A job is at work"),
    ):
        row = make()
        with pytest.raises(UserError, match=message):
            change_settings(bank, {"languages": ["fr", "ar"]})
        row.delete()
    change_settings(bank, {"languages": ["fr", "ar"]})
    assert bank.languages == ["fr", "ar"]


def test_everything_follows_a_language_to_its_new_code(world, admin, translator):
    bank, client = world.bank, browser_client(admin)
    world.entry.refresh_from_db()
    described = {"sections": {"fr": {"definition": "Un bien."}}}
    editing.edit_entry(world.entry, user=admin, version=world.entry.version, fields=described)

    def answers():
        return [(name, client.get(path).status_code) for name, path, _ in addresses(world)]

    before = answers()
    translator.memberships.update(approves=["fr"])
    opened(client).typed({"languages": "French (France), Arabic"}).send(client)
    bank.refresh_from_db()
    assert bank.languages == ["fr-FR", "ar"]
    assert answers() == before
    # An output's summary and a glossary's preview say what was in a file.
    for model in apps.get_models():
        names = [field.name for field in model._meta.fields if field.name not in ("summary", "report", "layout")]
        assert '"fr"' not in serializers.serialize("json", model._base_manager.all(), fields=names), model
    assert concordance(bank, "patrimoine", "fr-FR").total > 0
    assert bank.rulings.filter(**Scope.whole(bank).pair).count() == 1

    still_open = RequestFactory().get("/", {"pair": "fr:ar"})
    assert named_queue(still_open, bank).pair == "fr-FR:ar"

    terms = bank.terms.count()
    accepted = bank.review_batches.filter(action="accept").first()
    assert not deciding.undo(bank=bank, user=translator, token=accepted.token).left
    assert bank.terms.count() < terms
    editing.revert_entry(world.entry, user=admin, to_version=1)
    assert set(bank.terms.values_list("language", flat=True)) == {"fr-FR", "ar"}


def test_a_large_bank_takes_a_new_code_in_a_job_while_people_work(bank, admin, run_jobs, monkeypatch):
    def add(text, **fields):
        terms = [{"language": "fr", "text": text}, {"language": "ar", "text": f"كلمة {text}"}]
        return editing.add_entry(bank=bank, user=admin, fields=fields, terms=terms)

    def codes_found():
        return [match.sense.term.language for match in recognize(bank, ["abri, grotte, luth"], "fr-FR", "ar")[0]]

    first, second, last = add("abri"), add("grotte", sections={"fr": {"note": "Creuse."}}), add("luth")
    monkeypatch.setattr(configuring, "AT_ONCE", 0)
    monkeypatch.setattr(relabelling, "_CHUNK", 1)
    change_settings(bank, {"languages": ["fr-FR", "ar"]})
    client = browser_client(admin)
    assert codes_found() == ["fr"] * 3
    services.cancel(job := bank.jobs.get())
    assert "keep their old language code" in client.get("/banks/heritage/").text
    with pytest.raises(UserError, match="has not reached every entry"):
        change_settings(bank, {"languages": ["fr-FR", "ar", "fr"]})
    form = form_in(client.get(f"{second.get_absolute_url()}edit/"), "Save")
    assert form.typed({"terms-0-text": "grottes"}).send(client).status_code == 302

    steps = [lambda: None, lambda: editing.merge_entries(first, last, user=admin)]
    monkeypatch.setattr(relabelling, "give_way", lambda: steps and steps.pop(0)())
    services.retry(job)
    assert {job.state for job in run_jobs()} == {"done"}
    assert codes_found() == ["fr-FR"] * 3
    assert '"fr"' not in serializers.serialize("json", [*bank.changes.all(), *bank.terms.all(), *bank.concepts.all()])
    assert bank.concepts.get(pk=second.pk).sections == {"fr-FR": {"note": "Creuse."}}


def test_an_entry_with_both_codes_keeps_one_preferred_term(client, bank, admin):
    terms = [{"language": "fr", "text": "courriel"}, {"language": "fr-FR", "text": "mail"}]
    editing.add_entry(bank=bank, user=admin, fields={}, terms=terms)
    client.force_login(admin)
    client.patch("/api/banks/heritage/", {"languages": ["fr-FR", "ar"]}, content_type="application/json")
    (entry,) = bank_entries(bank)
    assert [(term.language, term.status) for term in entry.terms] == [("fr-FR", "preferred"), ("fr-FR", "admitted")]


@pytest.mark.parametrize(("old", "new"), [("fr", "fr-FR"), ("fr-FR", "fr")])
def test_an_entry_form_opened_before_a_code_changed_keeps_what_was_typed(bank, admin, old, new):
    change_settings(bank, {"languages": [old, "ar"]})
    client = browser_client(admin)
    blank = form_in(client.get("/banks/heritage/terms/new/"), "Save")
    address = blank.typed({"terms-0-text": "abri"}).send(client).url
    edit, add = (form_in(client.get(path), "Save") for path in (f"{address}edit/", "/banks/heritage/terms/new/"))
    change_settings(bank, {"languages": [new, "ar"]})
    for form, text in ((edit, "abri rocheux"), (add, "grotte")):
        assert form.typed({"terms-0-text": text, f"{old}-definition": "Un creux."}).send(client).status_code == 302
        assert bank.terms.get(text=text, language=new).concept.sections[new]["definition"] == "Un creux."


@pytest.mark.parametrize("is_new", [True, False])
def test_a_definition_in_a_language_removed_meanwhile_is_refused_and_kept(bank, admin, is_new):
    change_settings(bank, {"languages": ["fr", "ar", "en"]})
    client = browser_client(admin)
    form = form_in(client.get("/banks/heritage/terms/new/"), "Save")
    if not is_new:
        form = form_in(client.get(form.typed({"terms-0-text": "abri"}).send(client).url + "edit/"), "Save")
    change_settings(bank, {"languages": ["fr", "ar"]})
    page = form.typed({"terms-0-text": "grotte", "en-definition": "A hollow."}).send(client)
    assert "English is no longer a language of this bank" in page.text and "A hollow." in page.text
    assert "Select a valid choice" not in page.text
    assert form_in(page, "Save").send(client).status_code == 200
    assert not bank.terms.filter(text="grotte").exists()
    assert form_in(page, "Save").typed({"en-definition": ""}).send(client).status_code == 302
    assert bank.terms.get(text="grotte").concept.sections == {}


def test_a_term_in_a_language_removed_meanwhile_is_not_saved_in_another(bank, admin):
    change_settings(bank, {"languages": ["fr", "ar", "en"]})
    client = browser_client(admin)
    form = form_in(client.get("/banks/heritage/terms/new/"), "Save")
    change_settings(bank, {"languages": ["fr", "ar"]})
    page = form.typed({"terms-0-text": "grotte", "terms-2-text": "cave"}).send(client)
    assert form_in(page, "Save").send(client).status_code == 200
    assert "English is no longer a language of this bank" in page.text
    assert not bank.terms.exists()
