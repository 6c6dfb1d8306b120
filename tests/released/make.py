"""Made the files in data/. It runs only against commit 809919c, since they must be what that version wrote.

PYTHONPATH=CHECKOUT_OF_809919c python -P tests/released/make.py
"""

# ruff: noqa: E402, I001
import hashlib
import json
import lzma
import os
import sqlite3
import tarfile
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import django

HOME, DATA = Path(tempfile.mkdtemp()), Path(__file__).parent / "data"
os.environ |= {
    "TERMBANK_HOME": str(HOME),
    "TERMBANK_ENCODER": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "DJANGO_SETTINGS_MODULE": "termbank.settings",
}
django.setup()

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client
from termbank.review.handout import lease, taking_turns
from termbank.review.queue import Item, send_to_review
from termbank.review.rulings import Choice, Ruling

from aligner.pipeline import align
from termbank.api.authentication import create_token
from termbank.backups.schema import migrate
from termbank.backups.writing import back_up
from termbank.banks.access import get_bank
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.runner import execute
from termbank.review import deciding
from termbank.sample import CORPUS

LINES = CORPUS.read_text("utf-8").splitlines()
BANK = "banks/heritage/"
client = Client(headers={"host": "localhost"})
known = {"tokens": {}, "batches": {}, "cards": {}, "entries": {}, "rulings": {}}  # what the tests refer to by name


def api(method, path, body=None, *, by="admin", form=False):
    kind = {} if form or method == "get" else {"content_type": "application/json"}
    headers = {"authorization": f"Bearer {known['tokens'][by]}"}
    answer = getattr(client, method)(f"/api/{path}", body, headers=headers, **kind)
    assert answer.status_code < 300, (path, answer.content)
    return b"".join(answer.streaming_content) if answer.streaming else answer.content and answer.json()


def work():
    while job := Job.objects.queued().order_by("pk").first():
        execute(job.pk)
    assert not Job.objects.filter(state="failed")


def done(path, body=None, **options):
    made = api("post", path, body, **options)
    work()
    return made


def kill(job, stage):
    """Stop a job as a power cut would, once it has done a part of this stage."""
    report = JobMonitor.progress

    def progress(monitor, name, fraction=0.0):
        if name == stage and fraction:
            raise KeyboardInterrupt
        report(monitor, name, fraction)

    with patch.object(JobMonitor, "progress", progress), suppress(KeyboardInterrupt):
        execute(job["id"], "lost-worker")
    assert Job.objects.get(pk=job["id"]).state == "running"


def corpus(bank, lines):
    file = ContentFile("\n".join(lines).encode(), "heritage.fr-ar.tsv")
    return done(f"{bank}corpora/", {"files": file}, form=True)["corpus"]["id"]


def glossary(bank, name, rows, **options):
    return api("post", f"{bank}glossaries/", {"file": ContentFile(rows.encode(), name), **options}, form=True)


def entry(name, *terms, **fields):
    terms = [dict(zip(("language", "text", "status"), term.split("|"), strict=False)) for term in terms]
    made = api("post", f"{BANK}entries/", {"terms": terms, **fields}, by="translator")
    known["entries"][name] = made["id"]
    return made, f"{BANK}entries/{made['id']}/"


def decide(name, text, by, action, *targets, **options):
    """As the card page does it, which alone can skip and decide again."""
    user = User.objects.get(username=by)
    bank = get_bank(user, "heritage")
    card = bank.candidates.get(text=text)
    offered = [proposal.text for proposal in card.proposals.all()]
    choices = [Choice(text, text * (text in offered)) for text in targets or offered[:1]]
    step = deciding.Step.prepare(action, Ruling(card, "", choices, offered, **options))
    with taking_turns(bank):
        batch = deciding.decide(bank=bank, user=user, token=uuid.uuid4(), step=step, reason="À voir avec le client")
    known["batches"][name], known["cards"][name] = str(batch.token), card.pk


def people():
    for name in ("admin", "translator", "reviser", "viewer"):
        user = User.objects.create_user(name, password="correct horse battery", is_superuser=name == "admin")
        known["tokens"][name] = create_token(user, name="script")
    known["tokens"]["read-only"] = create_token(User.objects.get(username="admin"), name="look-up", read_only=True)
    api("post", "banks/", {"name": "Heritage", "domain": "Culture", "languages": ["fr", "ar"], "guidelines": "Bref."})
    for name, role in (("translator", "translator"), ("reviser", "translator"), ("viewer", "viewer")):
        api("post", f"{BANK}members/", {"username": name, "role": role})
    api("post", f"{BANK}invitations/", {"role": "viewer"})


def entries():
    rows = "fr,ar,definition\nzellige,زليج,Mosaïque de terre cuite\nmarbre,رخام,\n"
    rows += "lavoir,مغسل,\nvoûte,قبو,\nclocher,برج الأجراس,\nsoufi,صوفي,\n"  # of which Fill in guesses some wrong
    glossary(BANK, "client.csv", rows, apply=True)
    work()
    withdrawn = glossary(BANK, "withdrawn.csv", "fr,ar\nburnous,برنوس\nmarbre,مرمر\n", apply=True)
    work()
    done(f"{BANK}glossaries/{withdrawn['id']}/undo/")
    glossary(BANK, "previewed.csv", "fr,ar\nfibule,إبزيم\nzellige,زليج\n")
    made, path = entry("edited", "fr|tapis", "ar|زربية", "ar|سجادة|forbidden", extra={"Client": "Musée"})
    api("patch", path, {"version": made["version"], "definition": "Tissé à la main.\nEn laine."}, by="reviser")
    _, path = entry("merged", "fr|minaret", "ar|مئذنة")
    other, _ = entry("merged away", "fr|minaret", "ar|صومعة", note="Au Maghreb")
    api("post", f"{path}merge/", {"other": other["id"]})
    made, path = entry("split", "fr|ksar", "ar|قصر صحراوي", "ar|قرية محصنة")
    api("post", f"{path}split/", {"copy": [made["terms"][0]["id"]], "move": [made["terms"][2]["id"]]})
    api("delete", entry("deleted", "fr|gandoura", "ar|قندورة", definition="Tunique sans manches")[1])
    entry("kept as it is", "fr|UNESCO", "ar|UNESCO", do_not_translate=True)
    entry("general", "fr|temps", "ar|وقت")
    entry("left out", "fr|jour", "ar|يوم")
    entry("held", "fr|monde", "ar|عالم")


def review():
    with patch("termbank.runs.aligning.align", lambda *given: align(*given)[:50]):  # to keep the files small
        done(f"{BANK}runs/", {"corpora": [corpus(BANK, LINES[:32])], "top": 2})
    decide("single", "patrimoine culturel", "translator", "accept")
    decide("joined", "fontaine", "translator", "accept", "نافورة", "فوارة")
    decide("first thought", "citadelle", "translator", "accept", "قلعة")
    decide("again", "citadelle", "translator", "accept", "حصن", seen=10**6)
    decide("overruled", "palais", "translator", "accept", "بلاط")
    decide("dispute", "palais", "reviser", "not-a-term")
    decide("overruling", "palais", "admin", "accept", "قصر", seen=10**6, saw_flag=True)
    decide("disputed", "inventaire", "translator", "accept", "جرد")
    decide("open dispute", "inventaire", "reviser", "accept", "قائمة")
    decide("undone", "trafic illicite", "translator", "accept")
    api("post", f"{BANK}decisions/undo/", {"batch": known["batches"]["undone"]}, by="translator")
    decide("flagged", "secteur sauvegardé", "reviser", "flag")
    decide("skipped", "vieille ville", "translator", "skip")
    decide("not a term", "époque ottomane", "translator", "not-a-term")
    decide("wrong", "maison traditionnelle", "reviser", "wrong-translation")
    bank = get_bank(User.objects.get(username="admin"), "heritage")
    waiting = bank.candidates.filter(state="pending", skips=None, decisions=None).order_by("-confidence")
    *best, commented, leased = waiting.values_list("pk", flat=True)[:5]
    known["batches"]["bulk"] = api("post", f"{BANK}decisions/bulk/", {"proposals": best, "verdict": "accept"})["batch"]
    api("post", f"{BANK}comments/", {"proposal": commented, "text": "Voir la loi de 1998."}, by="reviser")
    lease(User.objects.get(username="reviser"), [leased])
    items = [Item("Dellys", ["Dellys"]), Item("calligraphie", ["خط عربي"], "The corpus has another translation.")]
    send_to_review(bank=bank, source_language="fr", target_language="ar", items=items)
    decide("untranslated", "Dellys", "translator", "do-not-translate")
    known["cards"] |= {"commented": commented, "leased": leased, "sent": bank.candidates.get(text="calligraphie").pk}
    path = f"{BANK}entries/{bank.terms.get(text='fontaine').concept_id}/"
    api("patch", path, {"version": api("get", path)["version"], "definition": "Bassin à jet d'eau."}, by="reviser")
    work()


def outputs():
    done(f"{BANK}releases/", {"format": "tbx3", "name": "1.0"})
    report = done(f"{BANK}readiness/", {"engine": "deepl"})
    found = {
        (row["source"], row["rule"]): row for row in api("get", f"{BANK}findings/?report={report['id']}")["results"]
    }
    api("post", f"{BANK}findings/{found['temps', 'general']['id']}/override/", {"reason": "Terme du client"})
    for key, action in ((("ksar", "targets"), "commit"), (("jour", "general"), "exclude")):
        place = max(n for n, fix in enumerate(found[key]["fixes"]) if fix["action"] == action)
        known["rulings"][action] = [key[0], *found[key]["fixes"][place]["texts"]]
        api("post", f"{BANK}findings/{found[key]['id']}/fix/", {"fix": place})
    known["rulings"]["override"] = ["temps", "وقت"]
    done(f"{BANK}releases/", {"format": "deepl", "name": "1.1"})
    done(f"{BANK}releases/", {"format": "csv", "name": "1.2"})
    done(f"{BANK}checks/", {"corpora": [1]})


def unfinished():
    bank = "banks/{slug}/".format(**api("post", "banks/", {"name": "Mosques", "languages": ["fr", "ar"]}))
    terms = ["minaret", "mihrab", "coupole", "salle de prière", "mosquée"]
    run = api("post", f"{bank}runs/", {"corpora": [corpus(bank, LINES[36:45])], "terms": terms, "top": 1})
    with patch("termbank.runs.aligning.CARDS_IN_BATCH", 3):
        kill(run["job"], "Saving the cards")
    rows = "fr,ar\nminbar,منبر\nqibla,قبلة\nmédersa,مدرسة\nzaouïa,زاوية\nmuezzin,مؤذن\n"
    with patch("termbank.corpora.glossaries._CHUNK", 2):
        kill(glossary(bank, "mosques.csv", rows, apply=True)["job"], "Writing entries")
    api("post", f"{BANK}exports/", {"format": "deepl"})


def answers():
    lists = "members corpora documents glossaries jobs runs proposals decisions comments entries history"
    lists += " readiness findings exports releases checks"
    paths = ["banks/", *(f"banks/{slug}/{name}/" for slug in ("heritage", "mosques") for name in lists.split())]
    paths += [f"{BANK}entries/{pk}/" for pk in known["entries"].values()]
    paths += [f"{BANK}entries/?q=citadelles", f"{BANK}concordance/?q=musée", f"{BANK}concordance/?q=متحف&language=ar"]
    files = [
        f"{BANK}{name}/{row['id']}/file/"
        for name in ("releases", "documents", "checks")
        for row in api("get", f"{BANK}{name}/")["results"]
    ]
    return {
        "answers": {path: api("get", path) for path in paths},
        "files": {path: hashlib.sha256(api("get", path)).hexdigest() for path in files},
    }


def anonymous(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


for module in ("jobs.monitor", "backups.writing"):  # whichever version the environment has installed
    patch(f"termbank.{module}.version", return_value="0.1.0").start()
migrate()
for step in (people, entries, review, outputs, unfinished):
    step()
DATA.mkdir(exist_ok=True)
(DATA / "known.json.xz").write_bytes(lzma.compress(json.dumps(known | answers(), ensure_ascii=False).encode()))
back_up(DATA / "backup.zip")
(HOME / "dump.sql").write_text("\n".join(sqlite3.connect(HOME / "termbank.sqlite3").iterdump()), "utf-8")
with tarfile.open(DATA / "home.tar.xz", "w:xz") as home:
    for name in ("dump.sql", "files"):
        home.add(HOME / name, name, filter=anonymous)
