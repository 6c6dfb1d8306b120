"""A bank with one of everything, and every URL of the site that leads into it."""

import re
import uuid
from contextlib import contextmanager
from copy import deepcopy
from fnmatch import fnmatch
from types import SimpleNamespace

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.db.models import TextField, Value
from django.db.models.functions import Concat, Now
from django.urls import URLResolver, get_resolver, reverse

from aligner import records
from termbank.accounts.services import invitation_path
from termbank.api.authentication import create_token
from termbank.approval import links, notes, policy, verdicts
from termbank.approval.reviewers import Reviewer
from termbank.banks import editing, linking, lists
from termbank.banks.locking import locked
from termbank.banks.pictures import add_picture
from termbank.banks.references import name_reference
from termbank.banks.selection import Selection
from termbank.banks.services import create_bank
from termbank.banks.signing import Seen
from termbank.corpora.services import import_files
from termbank.evaluation.services import comparison_for
from termbank.exports import exporting, fixing, reports, using
from termbank.exports.scope import Scope
from termbank.glossaries.importing import upload_glossary
from termbank.jobs.models import Job
from termbank.review import deciding
from termbank.review.answers import Answer, Choice
from termbank.runs.cards import as_rows, save_rows
from termbank.runs.publishing import publish
from termbank.runs.services import start_run
from termbank.sample import CORPUS
from termbank.tools import keys
from termbank.upkeep import bulk, duplicates
from termbank.upkeep.operations import Operation
from tests.banks.team import picture

MARKUP = "<u id=x>&\"'"  # stands in every text that a user can give
LONG = "Rapport_annuel_2026_patrimoine_culturel_immateriel_v3"  # a name that has nowhere to break
PAIRS = [("patrimoine", "تراث"), ("musée", "متحف"), ("loi", "قانون"), ("culture", "ثقافة"), ("mois", "شهر")]
COPIES = 7  # more rows than the query cap has room for, so that a query a row shows


def build(bank, admin, translator, run_jobs):
    """The proposals are made up, so that no model is needed; all else goes through the services."""
    bank.name, bank.domain, bank.guidelines = f"Heritage {MARKUP} {LONG}", f"Culture {MARKUP}", f"Be brief. {MARKUP}"
    bank.save()
    translator.username = "marie-madeleine.de.la.rochefoucauld@traductions.example"
    translator.save()
    lines = CORPUS.read_text("utf-8").splitlines()[:40]
    text = ContentFile("\n".join(lines).encode(), f"texts {MARKUP} {LONG}.tsv")
    corpus = import_files(bank=bank, user=admin, files=[text]).corpus
    listed = ContentFile(f"fr,ar\nksar {MARKUP},قصر\n".encode(), f"list {MARKUP} {LONG}.csv")
    glossary = upload_glossary(bank=bank, user=admin, file=listed)
    run_jobs()
    corpus.refresh_from_db()
    # Added afterwards, since the import takes tags out.
    corpus.documents.get().segments.update(
        **{side: Concat(side, Value(f" {MARKUP}"), output_field=TextField()) for side in ("source", "target")}
    )
    run = _run(bank, admin, corpus)
    entry = _entries(bank, translator)
    for card, action in zip(run.cards.order_by("-pk"), ["accept", "not-a-term", "flag"] * 2, strict=False):
        step = deciding.Step.prepare(action, Answer(card, choices=[Choice(card.proposals.all()[0].text)]))
        with locked(bank):
            deciding.decide(bank=bank, user=translator, token=uuid.uuid4(), step=step, reason=MARKUP)
    Job.objects.queued().delete()
    asked, link, verdict, guest = _sign_off(bank, admin, translator, entry)
    outputs = _outputs(bank, admin, corpus, run_jobs)
    finding = next(row for row in outputs["readiness"].findings.all() if row.can_override)
    fixing.override(finding, user=admin, reason=MARKUP)
    invitation_path(bank=bank, role="viewer", label=f"{MARKUP} {LONG}", created_by=admin)
    create_token(admin, name=f"{MARKUP} {LONG}")
    lists.add_field(bank, user=admin, name=MARKUP, level="term", choices=[MARKUP])
    change, pair = _upkeep(bank, translator, run_jobs)
    comparison_for(bank, admin, [run], None, False)
    run_jobs()
    earlier = create_bank(name=f"Earlier {MARKUP} {LONG}", languages=["fr-CA", "ar"], user=admin)
    borrowed = [{"language": "fr-CA", "text": f"patrimoine {MARKUP} 0"}, {"language": "ar", "text": f"ميراث {MARKUP}"}]
    editing.add_entry(bank=earlier, user=admin, fields={"definition": MARKUP}, terms=borrowed)
    consultation = name_reference(bank, earlier.slug, user=admin)
    made = {
        purpose: keys.make_key(bank, user=admin, purpose=purpose, name=f"{MARKUP} {LONG}", format="csv")
        for purpose in keys.ROLES
    }
    rows = {
        "tools:*": [made["checking"][0]],
        "api:keys*": [made["checking"][0]],
        "approval:entry*": [entry],
        "approval:revoke": [link],
        "approval:*": asked,
        "api:notes*": asked,
        "api:verdicts*": [verdict],
        "api:reviewlinks*": [link],
        "*:change*": [change],
        "*:duplicates*": [pair],
        "*:picture*": [bank.pictures.get()],
        "home:lists*": [bank.list_changes.get()],
        "api:relistings*": [bank.list_changes.get()],
        "banks:entry*": [entry, *bank.concepts.model.with_deleted.exclude(deleted_at=None)],
        "accounts:member": [translator.memberships.get()],
        "accounts:withdraw": [bank.invitations.get()],
        "*glossaries*": [glossary],
        "*:document*": [corpus.documents.get()],
        "corpora:original": [corpus.documents.get()],
        "*corpora*": [corpus],
        "*jobs*": [run.job],
        "*runs*": [run],
        "review:*": [run.cards.first()],
        "exports:withdraw": [bank.rulings.get()],
        "exports:*": list(outputs.values()),
        "api:references*": [consultation],
        "api:revoke": [admin.api_tokens.first()],
        "api:members*": [translator.memberships.get()],
        "api:entries*": [entry],
        "api:history*": [entry.changes.filter(action="edit").first()],
        "api:proposals*": [run.cards.first()],
        "api:decisions*": [bank.decisions.first()],
        "api:findings*": [finding],
        "api:checks*": [outputs["check"]],
        "api:annotations*": [outputs["annotation"]],
        **{f"api:{name}*": [output] for name, output in outputs.items()},
    }
    outputs["published"] = keys.path_of(*made["page"])
    return SimpleNamespace(
        bank=bank, entry=entry, corpus=corpus, run=run, rows=rows, reference=earlier, guest=guest, **outputs
    )


def _run(bank, admin, corpus):
    run = start_run(bank=bank, user=admin, corpora=[corpus])
    segments = list(corpus.documents.get().segments.values_list("pk", flat=True))
    cards = [
        records.Card(
            records.Term(f"{source} {MARKUP} {copy}", pos="noun", frequency=9, variants={source: 9}),
            [
                records.Proposal(records.Term(f"{target} {MARKUP}"), 0.95 - copy / 10, ["Aligned"], segments=[0, 1]),
                records.Proposal(records.Term("تاريخ"), 0.03),
            ],
            segments=[0, 1],
        )
        for copy in range(COPIES)
        for source, target in PAIRS
    ]
    save_rows([as_rows(card, run, segments, segments) for card in cards])
    run.found, run.queued = len(cards), publish(run)
    run.results.save("results.tsv", ContentFile(b"source\ttarget\tconfidence\n"))
    Job.objects.filter(pk=run.job_id).update(state=Job.State.DONE, started_at=Now(), finished_at=Now())
    return run


def _entries(bank, user):
    notes = {"note": MARKUP, "extra": {MARKUP: MARKUP}}
    added = []
    for copy in range(COPIES):
        for source, target in PAIRS:
            terms = [
                {"language": "fr", "text": f"{source} {MARKUP} {copy}" if copy else source, "pos": "noun", **notes},
                {"language": "ar", "text": target, "example": f"هذا {target} {MARKUP}", "frequency": 3},
                {
                    "language": "ar",
                    "text": f"إرث {MARKUP} التراث الثقافي غير المادي للإنسانية",
                    "status": ["forbidden", "deprecated"][copy % 2],
                },
            ]
            fields = {"domain": bank.domain, "definition": f"Biens hérités. {MARKUP}", **notes}
            added.append(editing.add_entry(bank=bank, user=user, fields=fields, terms=terms))
    editing.edit_entry(added[0], user=user, version=1, fields={"note": f"Revu. {MARKUP}"})
    for other in added[-COPIES:]:
        linking.link(other, added[0], "broader", user=user)
    add_picture(added[0], picture(), user=user, caption=MARKUP)
    editing.merge_entries(added[0], added[len(PAIRS)], user=user)
    editing.delete_entry(added[-1], user=user)
    return added[0]


def _sign_off(bank, admin, translator, entry):
    policy.require_sign_off(bank, True)
    chief, drafter = Reviewer.member(bank, admin), Reviewer.member(bank, translator)
    for concept in bank.concepts.order_by("pk")[:30]:
        terms = [{"id": term.pk, "note": f"{MARKUP} 2"} for term in concept.terms.all()]
        new = {"language": "ar", "text": f"مسودة {MARKUP}", "example": MARKUP}
        editing.edit_entry(concept, user=translator, version=concept.version, fields={}, terms=[*terms, new])
        notes.comment(drafter, concept.pk, MARKUP)
    asked = [
        notes.request_term(drafter, language="fr", wording=f"patrimoine {MARKUP}", text=MARKUP),
        notes.suggest(drafter, entry.pk, term=entry.terms.first().pk, wording=MARKUP, text=MARKUP),
    ]
    verdict = verdicts.new_verdict(chief, "reject", MARKUP)
    verdicts.decide(chief, verdict, [Seen(entry.terms.last().pk)])
    link, path = links.make_link(bank, user=admin, title=MARKUP, message=MARKUP, languages=["ar"])
    notes.comment(Reviewer.guest(link, MARKUP), entry.pk, MARKUP)
    policy.require_sign_off(bank, False)
    return asked, link, verdict, path


def _upkeep(bank, user, run_jobs):
    operation = Operation("set", "term", "note", f"Vu. {MARKUP}")
    change = bulk.start_preview(bank=bank, user=user, operation=operation, selection=Selection("mois"))
    duplicates.start_scan(bank, user=user)
    run_jobs()
    return change, duplicates.listed_pairs(bank).first()


def _outputs(bank, user, corpus, run_jobs):
    bank.refresh_from_db()
    who = {"scope": Scope.whole(bank), "user": user}
    outputs = {
        "earlier": exporting.start_release(**who, format="csv", name="first"),
        "releases": exporting.start_release(**who, format="csv", name=f"{MARKUP} {LONG}"),
        "exports": exporting.start_export(**who, format="deepl"),
        "readiness": reports.start_report(**who),
        "check": using.start_check(**who, corpora=[corpus.pk]),
        "annotation": using.start_annotation(**who, corpora=[corpus.pk]),
    }
    assert [job.error for job in run_jobs() if job.error] == []
    return outputs


def routes(resolver=None, prefix="", arguments=()):
    """Every named URL with the names of its arguments and its view."""
    for pattern in (resolver or get_resolver()).url_patterns:
        names = (*arguments, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix, names)
        elif pattern.name:
            yield prefix + pattern.name, names, pattern.callback


def addresses(world, slug=None):
    """Each URL's name, path and view, once for each kind of row that it can show."""
    for name, arguments, view in routes():
        if name.startswith("keyed:"):  # a key opens these, not a role: see tests/tools
            yield from [(name, world.published, view)] * (name == "keyed:page")
            continue
        rows = [None]
        if "pk" in arguments:
            rows = next((rows for pattern, rows in world.rows.items() if fnmatch(name, pattern)), None)
            assert rows, f"Give {name} a row in tests/site/world.py."
        for row in rows:
            values = {"slug": slug or world.bank.slug, "pk": row and row.pk}
            yield name, reverse(name, kwargs={argument: values[argument] for argument in arguments}), view


def pages(world, client):
    """Each whole page's name, path and response, with those that only a query leads to."""
    queries = {
        "corpora:search": ["?q=patrimoine"],
        "banks:entry-merge": ["?q=patrimoine", f"?other={world.bank.concepts.exclude(pk=world.entry.pk)[0].pk}"],
        "banks:history": ["", f"?step={world.bank.steps.latest('size').first_id}"],
    }
    for name, path, _ in addresses(world):
        for query in queries.get(name, [""]):
            response = client.get(path + query)
            if response.status_code == 200 and not response.streaming and "<html" in response.text:
                yield name, path + query, response


@contextmanager
def watching():
    """Gives the tables that are changed meanwhile."""
    changed = set()

    def watch(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        table = re.match(r'(INSERT) .*?INTO "?(\w+)|(?:UPDATE|DELETE FROM) "?(\w+)', sql)
        if table and (table[1] or context["cursor"].rowcount):
            changed.add(table[2] or table[3])
        return result

    with connection.execute_wrapper(watch):
        yield changed


@contextmanager
def rolled_back(*clients, files=True):
    """Afterwards the rows, the files and these clients' cookies are as they were."""
    cookies = [deepcopy(client.cookies) for client in clients]
    stored = {file: file.read_bytes() for file in settings.MEDIA_ROOT.rglob("*") if file.is_file()} if files else {}
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    for file, content in stored.items():
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
    for client, own in zip(clients, cookies, strict=True):
        client.cookies = own
