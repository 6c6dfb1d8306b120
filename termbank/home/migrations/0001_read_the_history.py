"""Record what format 1 left implicit: approval, which values were guessed or counted, and which undo was whose."""

from collections import defaultdict
from datetime import timedelta

from django.db import migrations

from termbank.database import batches, update

GRAMMAR = ("lemma", "pos", "gender")
COUNTED = ("frequency", "corpus_idf", "general_idf", "example")
COPYING = ("merge", "split", "restore", "revert")


def tagged_texts(apps):
    """For each acceptance, the terms whose grammar a run had read from their sentences."""
    tagged = defaultdict(set)
    decisions = apps.get_model("review", "Decision").objects.exclude(change=None)
    for path in ("card", "card__proposals"):
        for change, text, forms in decisions.values_list("change", f"{path}__text", f"{path}__variants").iterator():
            if forms:
                tagged[change].add(text)
    return tagged


class Marks:
    """How each value came to be, as the history is read from its start."""

    def __init__(self, tagged):
        self.tagged = tagged
        self.by_id = defaultdict(dict)
        self.by_text = {}

    def learn(self, pk, action, before, after):
        old = {term["id"]: term for term in before["terms"]} if before else {}
        for term in after["terms"] if after else ():
            own = self.by_id[term["id"]]
            for name in (*GRAMMAR, *COUNTED):
                if name not in term or term[name] == old.get(term["id"], {}).get(name):
                    continue
                spelled = term["language"], term["text"], name, term[name]
                if action in ("enrich", "accept"):
                    guessed = name in GRAMMAR and term["text"] not in self.tagged.get(pk, ())
                    own[name, term[name]] = self.by_text[spelled] = "guess" if guessed else "corpus"
                elif action in COPYING and spelled in self.by_text:
                    own[name, term[name]] = self.by_text[spelled]
                elif action != "undo":
                    own.pop((name, term[name]), None)

    def of(self, term):
        return {name: how for (name, value), how in self.by_id.get(term["id"], {}).items() if term.get(name) == value}

    def mark(self, snapshot):
        for term in snapshot["terms"] if snapshot else ():
            term["approval"] = "approved"
            if derived := self.of(term):
                term["derived"] = derived
        return snapshot


def mark_values(apps, schema_editor):
    Change, Term = apps.get_model("banks", "Change"), apps.get_model("banks", "Term")
    Term.objects.update(approval="approved")
    tagged = tagged_texts(apps)
    for bank in apps.get_model("banks", "Bank").objects.values_list("pk", flat=True):
        marks = Marks(tagged)
        for ids in batches(list(Change.objects.filter(bank=bank).order_by("pk").values_list("pk", flat=True)), 2000):
            rows = []
            steps = Change.objects.filter(pk__in=ids).order_by("pk")
            for pk, action, before, after, pair in steps.values_list("pk", "action", "before", "after", "vouched"):
                marks.mark(before)
                marks.learn(pk, action, before, after)
                found = [[term["id"], [""]] for term in (before or {}).get("terms", ()) if term["id"] in pair]
                rows.append((before, marks.mark(after), found, pk))
            update(Change, ["before", "after", "vouched"], rows)
        terms = list(Term.objects.filter(bank=bank).values("id", *GRAMMAR, *COUNTED))
        update(Term, ["derived"], [(derived, term["id"]) for term in terms if (derived := marks.of(term))])


def link_withdrawals(apps, schema_editor):
    """Deciding a card again undid its acceptance, and nothing recorded that but the time."""
    undoings = apps.get_model("banks", "Change").objects.filter(action="undo").order_by("pk")
    overruled = apps.get_model("review", "Decision").objects.exclude(change=None).exclude(withdrawn_by=None)
    for decision in overruled.select_related("change", "withdrawn_by").iterator():
        later = decision.withdrawn_by
        if later.pk != decision.batch_id:
            moment = later.created_at, later.created_at + timedelta(seconds=5)
            near = undoings.filter(concept=decision.change.concept_id, user=later.user_id, created_at__range=moment)
            later.withdrawal = near.values_list("batch", flat=True).first()
            later.save(update_fields=["withdrawal"])


class Migration(migrations.Migration):
    dependencies = [("banks", "0003_vouched"), ("review", "0004_withdrawal")]

    operations = [
        migrations.RunPython(mark_values, migrations.RunPython.noop),
        migrations.RunPython(link_withdrawals, migrations.RunPython.noop),
    ]
