"""Three people do everything to one bank, in any order. TERMBANK_SOAK_SECONDS makes it a long, unseeded run."""

import os
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from aligner.errors import UserError
from termbank.banks import editing
from termbank.banks.entries import bank_entries
from termbank.banks.models import Concept
from termbank.banks.services import create_bank
from termbank.exports import reports
from termbank.exports.exporting import prepare_export
from termbank.exports.scope import Scope
from termbank.glossary.snapshots import snapshot_of
from termbank.runs.services import request_enrichment
from tests.banks.team import Person, finish, make_card, state

SOURCES = ["tapis", "Tapis", "période", "periode", "ksar"]
TARGETS = ["زربية", "سجادة", "إدارة", "ادارة"]
STATUSES = ["preferred", "admitted", "deprecated", "forbidden"]
WORDS = ("definition", "note", "example")  # each text that a step writes in these is its own

people, places = st.integers(0, 2), st.integers(0, 11)
ticks = st.lists(st.sampled_from(TARGETS), min_size=1, max_size=3, unique=True)
meanings = st.sampled_from(["", "", "", "Un sens.", "Un autre."])
rows = st.tuples(
    st.sampled_from(SOURCES), st.sampled_from(TARGETS), st.sampled_from(["", "", *STATUSES]), st.booleans()
)


@dataclass(eq=False)
class Done:
    """A step, with what it brought into the bank."""

    kind: str
    undo: object = None
    stands: object = lambda: True
    partly_undone: object = lambda: False
    needs: list = field(default_factory=list)  # pairs of term ids that it accepted or imported


def terms_of(bank):
    return {term["id"]: term | {"entry": uid} for uid, entry in bank.items() for term in entry["terms"]}


def survivors(bank):
    """Terms by their ids, and by those of the terms that were joined into them."""
    terms = terms_of(bank)
    return {int(old): term for term in terms.values() for old in term.get("joined", ())} | terms


def writings(bank, uids=None, ids=None):
    """Each term and each text that people wrote: in the whole bank, or in these entries or terms."""
    found = set()
    for uid, entry in bank.items():
        chosen = uids is None or uid in uids
        terms = [term for term in entry["terms"] if (chosen and ids is None) or term["id"] in (ids or ())]
        for part in [entry] * (chosen and ids is None) + terms:
            found |= {line for name in WORDS for line in part.get(name, "").split("\n") if line.startswith("w")}
        found |= {pk for term in terms for pk in (term["id"], *map(int, term.get("joined", ())))}
    return found


def facts(bank):
    """What a file carries."""
    found = {}
    for entry in bank_entries(bank):
        for term in entry.terms:
            term.id, term.derived, term.joined = None, {}, {}
        entry.terms.sort(key=lambda term: (term.language, term.text))
        found[entry.id] = snapshot_of(entry)
    return found


@contextmanager
def trial():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.atomic = transaction.atomic()
        self.atomic.__enter__()
        self.bank, self.other = (create_bank(name=name, languages=["fr", "ar"], domain="Art") for name in "AB")
        users = [User.objects.create(username=name) for name in ("admin", "first", "second")]
        for user in users:
            self.bank.memberships.create(user=user, role="admin" if user is users[0] else "translator")
        self.other.memberships.create(user=users[0], role="admin")
        self.people = [Person(self.bank, user) for user in users]
        self.cards = [make_card(self.bank, text, *TARGETS[at % 4 :]) for at, text in enumerate(["tapis", *SOURCES])]
        self.cards[-1].acronym = "KS"
        self.cards.append(make_card(self.bank, "KS", "QS", TARGETS[0]))
        self.cards[-1].full_form = SOURCES[-1]
        for card in self.cards[-2:]:
            card.save()
        self.words = (f"w{number}" for number in count())
        self.steps, self.authors, self.banners, self.now = [], {}, {}, {}

    def teardown(self):
        try:
            if all(step.kind in ("decision", "import", "worker") for step in self.steps):
                self.undo_everything()
                assert state(self.bank) == {}
        finally:
            transaction.set_rollback(True)
            self.atomic.__exit__(None, None, None)

    def undo_everything(self):
        """Oldest first, which is the order that strands entries."""
        for _ in self.steps:
            for step in self.steps:
                if step.undo and step.stands():
                    with suppress(UserError):
                        step.undo()

    def do(self, act, aimed=(), unbans=()):
        """`act` gives a `Done`, or None for an undo. `aimed` is what it was asked to overwrite or remove."""
        before = self.now
        try:
            with transaction.atomic():
                step = act()
        except UserError:
            return
        self.now = after = state(self.bank)
        self.check_preferred()
        self.check_nothing_lost(before, after, set(aimed))
        self.check_bans(before, after, step, unbans)
        if step:
            self.steps.append(step)
            for written in writings(after) - writings(before):
                self.authors.setdefault(written, []).append(step)
            if step.undo:
                with trial():
                    step.undo()
                    assert state(self.bank) == before, "a step and its undo"
        if after != before and after:
            self.check_files()
            self.check_readiness()

    def check_preferred(self):
        for entry in self.now.values():
            assert len({(term["language"], term["text"]) for term in entry["terms"]}) == len(entry["terms"]), "twice"
            for language in ("fr", "ar"):
                usable = [
                    t["status"] for t in entry["terms"] if t["language"] == language and t["status"] in STATUSES[:2]
                ]
                assert not usable or usable.count("preferred") == 1

    def check_nothing_lost(self, before, after, aimed):
        for lost in writings(before) - writings(after) - aimed:
            author = self.authors[lost][-1]
            assert not author.stands() or author.partly_undone(), f"{lost} is someone else's"
        old, new = survivors(before), survivors(after)
        for step in self.steps:
            for pair in step.needs if step.stands() else ():
                assert all(pk in new or pk not in old or pk in aimed for pk in pair), "a pair that stands"

    def check_bans(self, before, after, step, unbans):
        old, new = survivors(before), survivors(after)
        for pk, term in new.items():
            was_banned = old.get(pk, {}).get("status") == "forbidden"
            if term["status"] == "forbidden" and not was_banned and step:
                self.banners.setdefault(pk, []).append(step)
            if was_banned and term["status"] in STATUSES[:2] and unbans is not True and pk not in unbans:
                assert not all(banner.stands() for banner in self.banners[pk]), "a ban was lifted"

    def check_files(self):
        admin = self.people[0]
        for format, name in (("tbx2", "bank.tbx"), ("xlsx", "bank.xlsx")):
            data = admin.export(format)
            with trial():
                admin.bring_in(data, name, "replace")
                assert state(self.bank) == self.now, f"{format} into the same bank"
                Person(self.other, admin.user).bring_in(data, name)
                assert facts(self.other) == facts(self.bank), f"{format} into an empty bank"

    def check_readiness(self):
        with trial():
            self.bank.refresh_from_db()
            report = reports.start_report(scope=Scope.whole(self.bank), user=self.people[0].user)
            finish(report.job)
            report.refresh_from_db()
            assert reports.totals(report)["ready"] == prepare_export(Scope.whole(self.bank), "deepl").size

    def concept(self, place, deleted=False):
        rows = Concept.with_deleted.filter(bank=self.bank, deleted_at__isnull=not deleted).order_by("pk")
        return rows[place % len(rows)] if rows else None

    def decided(self, person, batch):
        accepted = batch.decisions.exclude(change=None).select_related("change")
        needs = [
            [term["id"] for term in row.change.after["terms"] if term["text"] in (row.source, row.target)]
            for row in accepted
        ]
        stands, overruled = (
            batch.decisions.filter(withdrawn_by=None).exists,
            batch.decisions.exclude(withdrawn_by=None).exists,
        )
        return Done("decision", lambda: person.undo(batch), stands, overruled, needs if not batch.bulk else [])

    def by_hand(self, person, concept, known):
        """`known` is the number of steps that the entry's history had before."""
        if concept.changes.count() == known:
            return Done("hand")
        change = concept.changes.latest("pk")
        stands = concept.changes.filter(pk=change.pk, undone=False).exists
        return Done("hand", lambda: person.undo_step(change), stands)

    @rule(who=people, place=places, ticked=ticks, new_sense=st.sampled_from([False] * 4 + [True]), meaning=meanings)
    def accept(self, who, place, ticked, new_sense, meaning):
        person, card = self.people[who], self.cards[place % len(self.cards)]
        self.do(lambda: self.decided(person, person.decide(card, *ticked, new_sense=new_sense, definition=meaning)))

    @precondition(lambda self: self.bank.decisions.exists())
    @rule(
        place=places,
        own=st.booleans(),
        ticked=ticks,
        action=st.sampled_from(["accept"] * 3 + ["not-a-term", "do-not-translate"]),
        meaning=meanings,
    )
    def decide_again(self, place, own, ticked, action, meaning):
        earlier = list(self.bank.decisions.order_by("pk"))
        earlier = earlier[place % len(earlier)]
        person = next(one for one in self.people if one.user == earlier.user or not own)
        self.do(lambda: self.decided(person, person.decide(earlier.card, *ticked, action=action, definition=meaning)))

    @rule(who=people)
    def accept_in_bulk(self, who):
        person = self.people[who]
        self.do(lambda: self.decided(person, person.accept_all(self.cards[:4])))

    @precondition(lambda self: any(step.undo and step.stands() for step in self.steps))
    @rule(place=places)
    def undo(self, place):
        standing = [step for step in self.steps if step.undo and step.stands()]
        self.do(lambda: (standing[place % len(standing)].undo() and None) or None)

    @precondition(lambda self: self.now)
    @rule(
        who=people,
        place=places,
        at=places,
        age=st.sampled_from([0, 0, 1, 2]),
        what=st.sampled_from([*WORDS, *STATUSES, "remove", "respell", "synonym", "language"]),
        text=places,
    )
    def edit(self, who, place, at, age, what, text):
        person, concept = self.people[who], self.concept(place)
        versions = list(concept.changes.filter(after__isnull=False).values_list("version", "after").order_by("-pk"))
        version, seen = versions[min(age, len(versions) - 1)]
        term = seen["terms"][at % len(seen["terms"])]
        spelling = (SOURCES if term["language"] == "fr" else TARGETS)[text % 4]
        changes, new, fields, aimed = {}, [], {}, set()
        if what == "example":
            changes, aimed = {what: next(self.words)}, term.get(what, "").split("\n")
        elif what in WORDS:
            fields, aimed = {what: next(self.words)}, seen.get(what, "").split("\n")
        elif what == "remove":
            changes, aimed = None, writings({"": seen}, ids={term["id"]})
        elif what == "synonym":
            new = [{"language": term["language"], "text": spelling, "note": next(self.words)}]
        elif what == "language":
            changes = {"language": "fr", "text": SOURCES[text % 5]}
        else:
            changes = {"text": spelling} if what == "respell" else {"status": what}

        def act():
            known = concept.changes.count()
            terms = [{"id": one["id"], **(changes or {} if one is term else {})} for one in seen["terms"]]
            terms = [one for one in terms if changes is not None or one["id"] != term["id"]]
            editing.edit_entry(concept, user=person.user, version=version, fields=fields, terms=terms + new)
            return self.by_hand(person, concept, known)

        self.do(act, aimed, unbans={term["id"], *map(int, term.get("joined", ()))} if what in STATUSES else ())

    @precondition(lambda self: len(self.now) > 1)
    @rule(who=people, place=places, other=places)
    def merge(self, who, place, other):
        person, kept, gone = self.people[who], self.concept(place), self.concept(other)

        def act():
            editing.merge_entries(kept, gone, user=person.user)
            return self.by_hand(person, kept, 0)

        self.do(act)

    @precondition(lambda self: self.now)
    @rule(who=people, place=places, fates=st.lists(st.sampled_from(["stay", "move", "copy"]), min_size=4, max_size=4))
    def split(self, who, place, fates):
        person, concept = self.people[who], self.concept(place)
        ids = [term["id"] for term in self.now[concept.uid]["terms"]]
        move, copy = ([pk for pk, fate in zip(ids, fates, strict=False) if fate == to] for to in ("move", "copy"))
        self.do(lambda: self.by_hand(person, editing.split_entry(concept, user=person.user, move=move, copy=copy), 0))

    @precondition(lambda self: self.now)
    @rule(who=people, place=places)
    def delete(self, who, place):
        user, concept, before = self.people[who].user, self.concept(place), self.now
        self.do(lambda: editing.delete_entry(concept, user=user) or Done("hand"), writings(before, {concept.uid}))
        with trial():
            editing.restore_entry(concept, user=user)
            assert state(self.bank) == before, "deleting and restoring"

    @precondition(lambda self: self.concept(0, deleted=True))
    @rule(who=people, place=places)
    def restore(self, who, place):
        user, concept = self.people[who].user, self.concept(place, deleted=True)
        self.do(lambda: editing.restore_entry(concept, user=user) or Done("hand"))

    @rule(
        lines=st.lists(rows, min_size=1, max_size=3),
        conflicts=st.sampled_from(["keep", "keep", "correct", "replace", "skip"]),
    )
    def bring_in(self, lines, conflicts):
        admin = self.people[0]
        cells = [(source, target, status, next(self.words) if noted else "") for source, target, status, noted in lines]
        content = "fr,ar,ar status,note\n" + "".join(",".join(row) + "\n" for row in cells)
        replacing = conflicts == "replace"
        notes = {line for entry in self.now.values() for line in entry.get("note", "").split("\n")}

        def act():
            glossary = admin.bring_in(content, conflicts=conflicts)
            changes = self.bank.changes.filter(batch=glossary.batch)
            given = {text for row in cells for text in row[:2]}
            needs = [[term["id"] for term in one.after["terms"] if term["text"] in given] for one in changes]
            stands = self.bank.glossary_imports.filter(pk=glossary.pk, state="imported").exists
            return Done("import", lambda: admin.undo_import(glossary), stands, needs=needs if len(lines) == 1 else [])

        described, rated = (replacing and any(row[column] for row in cells) for column in (3, 2))
        self.do(act, notes if described else (), unbans=rated or ())

    @precondition(lambda self: self.now)
    @rule()
    def fill_in(self):
        self.do(lambda: finish(request_enrichment(self.bank)) or Done("worker"))


@pytest.mark.django_db
@pytest.mark.random_search
def test_nothing_is_lost_in_any_order():
    soak = float(os.environ.get("TERMBANK_SOAK_SECONDS", 0))
    chosen = settings(
        max_examples=25 if soak else 6,
        stateful_step_count=40 if soak else 25,
        derandomize=not soak,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    end = time.monotonic() + soak
    run_state_machine_as_test(Team, settings=chosen)
    while time.monotonic() < end:
        run_state_machine_as_test(Team, settings=chosen)
