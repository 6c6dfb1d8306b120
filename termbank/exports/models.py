"""Readiness reports, the team's rulings on them, and the files that a bank puts out."""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.banks.models import Bank
from termbank.formats.writers import PROFILES
from termbank.readiness.findings import BLOCKING, OVERRIDABLE, RULES
from termbank.readiness.rulings import BY_DOMAIN, same_domain
from termbank.usage.layouts import LAYOUTS
from termbank.wording import gettext
from termbank.wording.fields import MessageField, MessagesField


class Output(models.Model):
    """What a worker makes of the bank in one direction. Its files lie in `folder`."""

    class Kind(models.TextChoices):
        EXPORT = "export", _("Export")
        RELEASE = "release", _("Release")
        READINESS = "readiness", _("Readiness report")
        CHECK = "check", _("Check")
        ANNOTATION = "annotation", _("Annotation")

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="outputs")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=255, blank=True)
    format = models.CharField(max_length=20, blank=True)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    domain = models.TextField(blank=True)
    search = models.TextField(blank=True)
    selection = models.JSONField(null=True, blank=True)  # a `banks.selection.Selection`
    options = models.JSONField(default=dict, blank=True)
    uploads = models.JSONField(default=list, blank=True)  # the names that the user's files had
    summary = models.JSONField(default=dict, blank=True)
    token = models.UUIDField(default=uuid4, editable=False)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")
    username = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name or self.format_label

    def get_absolute_url(self) -> str:
        return reverse("exports:output", args=[self.bank.slug, self.pk])

    @property
    def folder(self) -> str:
        return f"outputs/{self.token.hex}"

    @property
    def languages(self) -> list[str]:
        return [self.source_language, self.target_language]

    @property
    def drafts(self) -> bool:
        return self.options.get("drafts", False)

    @property
    def format_label(self) -> str:
        formats = LAYOUTS if self.kind == self.Kind.ANNOTATION else PROFILES
        return formats[self.format].label if self.format else ""

    @property
    def holds_concepts(self) -> bool:
        return self.kind in (self.Kind.EXPORT, self.Kind.RELEASE) and PROFILES[self.format].holds == "concepts"


class Finding(models.Model):
    """A finding of one readiness report, as `readiness.findings.Finding` has it."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        OVERRIDDEN = "override", _("Overridden")
        COMMITTED = "commit", _("Target chosen")
        EXCLUDED = "exclude", _("Left out of MT")
        FIXED = "fixed", _("Fixed")
        DRAFTED = "drafted", _("Fix waits for sign-off")
        SENT = "sent", _("Sent to review")
        ENRICHING = "enrich", _("Sent for enrichment")

    report = models.ForeignKey(Output, models.CASCADE, related_name="findings", db_index=False)
    rule = models.CharField(max_length=20)
    terms = models.JSONField(default=list)  # as a ruling's
    term = models.BigIntegerField(null=True)  # the first of them, to find it by
    source = models.TextField()
    target = models.TextField()
    entry = models.CharField(max_length=200)
    reason = MessageField()
    evidence = MessagesField(default=list)
    fixes = MessagesField(default=list)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    ruling = models.ForeignKey("Ruling", models.SET_NULL, null=True, blank=True, related_name="findings")
    sent = models.BooleanField(default=False)  # to review, which a ruling that comes and goes does not change

    concept_id: int | None = None  # for a link to the entry. Pages fill it in.

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["report", "rule", "state"]),
            models.Index(fields=["report", "term"], name="findings_by_term"),
        ]

    def __str__(self) -> str:
        return f"{self.rule}: {self.source}"

    @property
    def title(self) -> str:
        return gettext(RULES[self.rule])

    @property
    def blocking(self) -> bool:
        return self.rule in BLOCKING

    @property
    def can_override(self) -> bool:
        """Several targets are settled by choosing one."""
        return self.rule in OVERRIDABLE and self.rule != "targets"

    @property
    def is_ruled(self) -> bool:
        return self.state in Ruling.Action.values

    @property
    def is_ruled_elsewhere(self) -> bool:
        """By another domain's report or the whole bank's, whose answer this one may differ from but not withdraw."""
        return (
            self.ruling is not None
            and self.rule in BY_DOMAIN
            and not same_domain(self.ruling.domain, self.report.domain)
        )

    @property
    def wants_answer(self) -> bool:
        """Sending a term to review, or drafting its fix, does not release it."""
        return self.state == self.State.OPEN or (self.state in (self.State.SENT, self.State.DRAFTED) and self.blocking)


class Ruling(models.Model):
    """A person's answer to a finding. It holds the ids of its terms, so it outlives reports and edits.

    They are no foreign keys, since a deleted term's row goes, and comes back with the same id.
    """

    class Action(models.TextChoices):
        OVERRIDE = "override", _("Overridden")
        COMMIT = "commit", _("Target chosen")
        EXCLUDE = "exclude", _("Left out of MT")

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="rulings", db_index=False)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    terms = models.JSONField(default=list)  # the source term in each entry that held it
    chosen = models.BigIntegerField(null=True, blank=True)  # the target
    domain = models.TextField(blank=True)  # of the report, for the rules that each domain answers for itself
    rule = models.CharField(max_length=20)
    action = models.CharField(max_length=10, choices=Action)
    source = models.TextField()  # as they were spelled then
    target = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.CharField(max_length=150)  # outlives the account
    created_at = models.DateTimeField(default=timezone.now)

    in_bank = True  # whether an entry holds its term. The list of rulings fills it in.

    class Meta:
        ordering = ["-created_at", "-id"]

    def __str__(self) -> str:
        return f"{self.action} {self.rule}: {self.source}"

    @property
    def title(self) -> str:
        return gettext(RULES[self.rule])
