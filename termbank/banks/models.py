"""Banks, their teams, their entries and the history of those entries."""

import uuid
from collections.abc import Mapping
from typing import Any, cast

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from aligner.text.normalize import base_language
from termbank.banks.columns import columns
from termbank.glossary.derived import guessed
from termbank.glossary.entries import CONCEPT_FIELDS, MAX_TERM_LENGTH, TERM_FIELDS, Approval, Status
from termbank.glossary.own_fields import OwnField
from termbank.glossary.status import USABLE


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer", _("Viewer")
    TRANSLATOR = "translator", _("Translator")
    ADMIN = "admin", _("Admin")

    def covers(self, needed: str) -> bool:
        return Role.values.index(self.value) >= Role.values.index(needed)


class Bank(models.Model):
    name = models.CharField(_("name"), max_length=100)
    slug = models.SlugField(max_length=60, unique=True, allow_unicode=True)
    domain = models.CharField(_("domain"), max_length=200, blank=True)
    guidelines = models.TextField(_("guidelines"), blank=True)
    languages = models.JSONField(default=list)  # BCP 47; the first two are the usual source and target
    domains = models.JSONField(default=list, blank=True)  # the names that entries pick from
    fields = models.JSONField(default=list, blank=True)  # its own, each a `glossary.own_fields.OwnField`
    sign_off = models.BooleanField(_("require sign-off"), default=False)  # otherwise accepting a term approves it
    shared = models.BooleanField(default=False)  # anyone in the installation may read its entries as a reference
    revision = models.PositiveBigIntegerField(default=0)  # rises with every write to the entries: a cache key
    epoch = models.PositiveIntegerField(default=0)  # rises when entries have changed with no step in the history
    analysis = models.CharField(max_length=200, blank=True)  # the version of the analysis that made its stored keys
    created_at = models.DateTimeField(default=timezone.now)
    closed = models.BooleanField(default=False)  # nobody gets in, and a job is deleting it

    # The role of the person asking. `access` fills it in.
    role: Role = Role.VIEWER

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("home:overview", args=[self.slug])

    @property
    def source_language(self) -> str:
        return self.languages[0]

    @property
    def target_language(self) -> str:
        """Blank while the bank has one language."""
        return self.languages[1] if len(self.languages) > 1 else ""

    @property
    def can_edit(self) -> bool:
        return self.role.covers(Role.TRANSLATOR)

    @property
    def can_manage(self) -> bool:
        return self.role.covers(Role.ADMIN)


class Membership(models.Model):
    bank = models.ForeignKey(Bank, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(_("role"), max_length=10, choices=Role.choices)
    approves = models.JSONField(default=list, blank=True)  # the languages that they sign off
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bank", "user"], name="one_role_per_bank")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Consultation(models.Model):
    """A bank names another as a reference. `references` says who sees what of it."""

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="consultations", db_index=False)
    reference = models.ForeignKey(Bank, models.CASCADE, related_name="consulted_by")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bank", "reference"], name="one_consultation_a_reference")]

    def __str__(self) -> str:
        return f"{self.bank_id} consults {self.reference_id}"


class ChosenColumns(models.Model):
    """What a person's Terms table shows."""

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    keys = models.JSONField(default=list)  # of `table.Column`s

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bank", "user"], name="one_choice_of_columns")]

    def __str__(self) -> str:
        return ", ".join(self.keys)


def new_uid() -> str:
    # Starts with a letter, so that it is an XML id and no spreadsheet takes it for a number.
    return f"c{uuid.uuid4().hex[:15]}"


_LIVE = models.Q(deleted_at=None)


class LiveConcepts(models.Manager["Concept"]):
    def get_queryset(self) -> models.QuerySet["Concept"]:
        return super().get_queryset().filter(_LIVE)


class Concept(models.Model):
    """An entry. A deleted one keeps its row and its history, and has no Term rows."""

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="concepts", db_index=False)
    uid = models.CharField(max_length=200, default=new_uid)  # the stable id that exports carry
    locals().update(columns(CONCEPT_FIELDS))
    sections = models.JSONField(default=dict, blank=True)  # what it says in each language
    heading = models.CharField(max_length=MAX_TERM_LENGTH, editable=False)  # its place in alphabetical order
    version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True, blank=True)
    # Counts only while it is deleted.
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+", db_index=False)

    objects = LiveConcepts()
    with_deleted = models.Manager["Concept"]()

    # For the type checker.
    domain: str
    definition: str
    links: dict[str, str]
    pictures: dict[str, str]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bank", "uid"], name="one_concept_per_uid")]
        indexes = [
            models.Index(fields=["bank", "updated_at", "id"], condition=_LIVE, name="concepts_by_date"),
            models.Index(fields=["bank", "heading", "id"], condition=_LIVE, name="concepts_by_heading"),
            models.Index(fields=["bank", "deleted_at"], condition=~_LIVE, name="deleted_concepts"),
            models.Index(fields=["merged_into"], condition=models.Q(merged_into__isnull=False), name="merged_concepts"),
        ]

    def __str__(self) -> str:
        return self.uid

    def get_absolute_url(self) -> str:
        return reverse("banks:entry", args=[self.bank.slug, self.pk])


class Link(models.Model):
    """The index of the links that entries hold. `store` keeps it."""

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="+", db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    target = models.CharField(max_length=200)  # an entry's uid
    relation = models.CharField(max_length=10)

    class Meta:
        indexes = [models.Index(fields=["bank", "target"])]

    def __str__(self) -> str:
        return f"{self.relation}: {self.target}"


def picture_path(picture: "Picture", name: str) -> str:
    return f"pictures/{uuid.uuid4().hex}"


class Picture(models.Model):
    bank = models.ForeignKey(Bank, models.CASCADE, related_name="pictures", db_index=False)
    address = models.CharField(max_length=60)  # by which entries name it
    file = models.FileField(upload_to=picture_path)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bank", "address"], name="one_picture_per_address")]

    def __str__(self) -> str:
        return self.address


class ListChange(models.Model):
    """One change to a bank's own fields or to its domains, each of which counts as a field of the level `DOMAIN`."""

    DOMAIN = "domain"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="list_changes")
    username = models.CharField(max_length=150)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    renamed = models.JSONField(default=dict)  # the new spelling of a field's values, or of the bank's usual domain
    joins = models.BooleanField(default=False)  # a new name was already in use, so two things became one
    batch = models.UUIDField(default=uuid.uuid4)  # of the steps in the entries' history
    undone = models.BooleanField(default=False)
    undone_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.subject["name"]

    @property
    def subject(self) -> OwnField:
        return cast(OwnField, self.after or self.before)

    @property
    def level(self) -> str:
        return self.subject["level"]

    @property
    def renames(self) -> bool:
        return bool(self.before and self.after and (self.before["name"] != self.after["name"] or self.renamed))


class TermQuerySet(models.QuerySet["Term"]):
    def in_language(self, language: str) -> "TermQuerySet":
        """Terms of a language, whatever their region."""
        primary = base_language(language)
        return self.filter(models.Q(language=primary) | models.Q(language__startswith=f"{primary}-"))

    def in_force(self) -> "TermQuerySet":
        return self.exclude(approval=Approval.DRAFT)

    def usable(self) -> "TermQuerySet":
        return self.filter(status__in=USABLE)


class Term(models.Model):
    """Write terms through `store`, which fills in the search columns and the history."""

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="terms", db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="terms")
    locals().update(columns(TERM_FIELDS))

    waits = models.BooleanField(default=False, editable=False)  # for sign-off

    # What `keys` makes of the text.
    folded = models.CharField(max_length=MAX_TERM_LENGTH, editable=False)  # normalize.fold(text)
    key = models.CharField(max_length=MAX_TERM_LENGTH, editable=False)  # lemmas.term_key(text, language)
    anchor = models.CharField(max_length=MAX_TERM_LENGTH, editable=False, default="")  # its longest word, of several
    words = models.CharField(max_length=MAX_TERM_LENGTH, editable=False)  # what search looks through

    objects = TermQuerySet.as_manager()

    # For the type checker, those of the columns that code reads from rows.
    language: str
    text: str
    status: str
    approval: str
    case_sensitive: bool
    derived: dict[str, str]
    proposed: dict[str, Any]

    class Meta:
        indexes = [
            models.Index(fields=["bank", "folded"]),
            models.Index(
                fields=["bank", "language", "approval", "concept"], condition=models.Q(waits=True), name="waiting_terms"
            ),
            models.Index(fields=["bank", "key"]),
            models.Index(fields=["bank", "anchor"]),
            models.Index(fields=["bank", "language", "status", "pos", "concept"]),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def guesses(self) -> list[str]:
        return guessed(self.derived)

    @property
    def grammar(self) -> list[tuple[str, bool]]:
        """Each label, and whether it is a guess."""
        names = [name for name in ("pos", "gender", "type") if getattr(self, name)]
        return [(getattr(self, f"get_{name}_display")(), name in self.guesses) for name in names]


class Action(models.TextChoices):
    ADD = "add", _("Added")
    ACCEPT = "accept", _("Accepted in review")
    REINSTATE = "reinstate", _("Acceptance back in force")
    EDIT = "edit", _("Edited")
    APPROVE = "approve", _("Approved")
    REJECT = "reject", _("Rejected")
    IMPORT = "import", _("Imported")
    ENRICH = "enrich", _("Enriched")
    RENAME = "rename", _("Field or domain renamed")
    MERGE = "merge", _("Merged")
    SPLIT = "split", _("Split")
    DELETE = "delete", _("Deleted")
    RESTORE = "restore", _("Restored")
    REVERT = "revert", _("Reverted")
    UNDO = "undo", _("Undone")


# The steps in which someone says what an entry should be, and so may draft it.
WRITING = (Action.ADD, Action.ACCEPT, Action.EDIT, Action.IMPORT, Action.DELETE, Action.RESTORE, Action.REVERT)


class Change(models.Model):
    """One step in an entry's history. A snapshot is None where the entry did not exist."""

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="changes", db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="changes")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.CharField(max_length=150, blank=True)  # outlives the account
    action = models.CharField(max_length=10, choices=Action.choices)
    batch = models.UUIDField(db_index=True)  # shared by the changes of one action
    version = models.PositiveIntegerField()  # of the concept, afterwards
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    vouched = models.JSONField(default=list)  # what an acceptance or an import found there, and relies on
    undone = models.BooleanField(default=False)
    reason = models.TextField(blank=True)  # for a rejection
    created_at = models.DateTimeField(default=timezone.now)

    # For pages. `history` fills them in.
    size = 1  # of the step that it stands for
    linked: Mapping[str, str] = {}  # the names of the entries that it links to, by id
    partner: "Change | None" = None  # the other half of a merge

    class Meta:
        indexes = [models.Index(fields=["bank", "id"])]

    def __str__(self) -> str:
        return f"{self.action} {self.concept_id}"

    @property
    def lead(self) -> dict[str, str] | None:
        """A term to call the entry by."""
        terms = (self.after or self.before or {}).get("terms", [])
        return min(terms, key=lambda term: term.get("status") != Status.PREFERRED, default=None)


class Step(models.Model):
    """The changes of one batch, counted as they are saved, so that a page can list batches without reading them."""

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="steps", db_index=False)
    batch = models.UUIDField()
    action = models.CharField(max_length=10)
    first = models.OneToOneField(Change, models.CASCADE, related_name="+")
    size = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "action"], name="one_step_a_batch")]
        indexes = [models.Index(fields=["bank", "id"], name="steps_in_order")]

    def __str__(self) -> str:
        return f"{self.action} {self.size}"
