from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.fields import Direction, Id, Upload, direction
from termbank.api.resources.corpora import FILE
from termbank.api.resources.jobs import JobSerializer
from termbank.api.selecting import SelectionSerializer
from termbank.banks.models import Role
from termbank.exports import exporting, fixing, outputs, reports
from termbank.exports.differences import differences
from termbank.exports.following import ready_terms
from termbank.exports.models import Finding, Output
from termbank.exports.scope import Scope
from termbank.exports.views import outputs as pages
from termbank.formats.writers import PROFILES
from termbank.readiness.findings import RULES

_FIELDS = ["id", "format", "source_language", "target_language", "domain", "search", "job", "username", "created_at"]


class ExportSerializer(serializers.ModelSerializer):
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Output
        fields = [*_FIELDS, "selection", "drafts", "name", "summary", "finished_at"]


class Part(Direction):
    domain = serializers.CharField(max_length=200, default="", help_text="Only entries of this domain.")
    search = serializers.CharField(max_length=200, default="", help_text="Only entries that this search finds.")


class PartInUse(Part):
    drafts = serializers.BooleanField(default=False, help_text="Use draft terms too, as if they were approved.")


class NewExport(PartInUse):
    selection = SelectionSerializer(required=False, help_text="Only these entries.")
    format = serializers.ChoiceField(list(PROFILES))


class NewRelease(NewExport):
    name = serializers.CharField(max_length=100)


class OutputFilters(serializers.Serializer):
    format = serializers.ChoiceField(list(PROFILES), required=False)
    name = serializers.CharField(required=False)


class NoticeSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    rule = serializers.CharField()
    reason = serializers.CharField()
    action = serializers.CharField()


class Earlier(serializers.Serializer):
    since = Id(help_text="The id of an earlier release.")


class DifferenceSerializer(serializers.Serializer):
    change = serializers.CharField(help_text="added, removed or changed")
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    changes = serializers.ListField(
        source="fields", child=serializers.ListField(child=serializers.CharField()), help_text="Name, before, after."
    )


class Outputs(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    kind: Output.Kind
    filters: type[serializers.Serializer] = OutputFilters
    write_role = Role.TRANSLATOR

    def rows(self) -> QuerySet[Output]:
        return self.bank.outputs.filter(kind=self.kind).select_related("job")

    def finished(self, pk: int) -> Output:
        return get_object_or_404(self.rows().exclude(finished_at=None), pk=pk)

    def scope(self, sent: dict[str, Any]) -> Scope:
        return Scope(
            self.bank,
            *direction(self.bank, sent),
            sent["domain"],
            sent["search"],
            sent.get("selection"),
            sent.get("drafts", False),
        )


class FileOutputs(Outputs):
    serializer_class = ExportSerializer

    @extend_schema(responses=FILE)
    @action(detail=True)
    def file(self, request: Request, slug: str, pk: int) -> FileResponse:
        """There is none until the job is done, or if an export left every entry out."""
        return pages.file(request._request, slug, self.finished(pk).pk)


class Exports(FileOutputs):
    """The bank as a file, made by a worker. The latest ten are kept."""

    kind = Output.Kind.EXPORT

    @extend_schema(request=NewExport, responses={202: ExportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """When its job is done, fetch `file`."""
        sent = self.sent(NewExport)
        return self.answer(
            exporting.start_export(scope=self.scope(sent), user=self.user, format=sent["format"]), status=202
        )

    @extend_schema(responses=NoticeSerializer(many=True))
    @action(detail=True)
    def notices(self, request: Request, slug: str, pk: int) -> Response:
        """What was left out or changed, and why."""
        return self.page(exporting.notices_of(self.finished(pk)), NoticeSerializer)


class Releases(Exports):
    """Named exports that are frozen and kept."""

    kind = Output.Kind.RELEASE
    write_role = Role.ADMIN

    @extend_schema(request=NewRelease, responses={202: ExportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """When its job is done, fetch `file`."""
        sent = self.sent(NewRelease)
        release = exporting.start_release(
            scope=self.scope(sent), user=self.user, format=sent["format"], name=sent["name"]
        )
        return self.answer(release, status=202)

    def destroy(self, request: Request, **_: Any) -> Response:
        """Its file goes for good."""
        outputs.delete(self.get_object())
        return Response(status=204)

    @extend_schema(parameters=[Earlier], responses=DifferenceSerializer(many=True))
    @action(detail=True)
    def differences(self, request: Request, slug: str, pk: int) -> Response:
        """What changed since an earlier release."""
        found = differences(self.finished(pk), self.finished(self.asked(Earlier)["since"]))
        return self.page(found, DifferenceSerializer)


class ReportSerializer(serializers.ModelSerializer):
    job = JobSerializer(allow_null=True)
    totals = serializers.SerializerMethodField(
        help_text="Source terms that are ready or held, and open findings. `ready` is the size of the export, or null."
    )
    stale = serializers.SerializerMethodField(
        help_text="The bank has changed since, so `ready` and `held` are not known: make another report."
    )

    class Meta:
        model = Output
        fields = [*_FIELDS, "totals", "stale", "finished_at"]

    def get_totals(self, report: Output) -> dict[str, int | None] | None:
        return reports.totals(report) if report.finished_at else None

    def get_stale(self, report: Output) -> bool:
        return bool(report.finished_at) and ready_terms(report) is None


class NewReport(Part):
    engine = serializers.ChoiceField([name for name, one in PROFILES.items() if one.holds == "mt"], default="deepl")
    vocabulary = Upload(required=False, help_text="The MT system's vocabulary.")


class Readiness(Outputs):
    """Reports on whether the bank is fit for machine translation. The latest ten are kept."""

    kind = Output.Kind.READINESS
    serializer_class = ReportSerializer
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(request=NewReport, responses={202: ReportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """When its job is done, list its findings."""
        sent = self.sent(NewReport)
        options = {"engine": sent["engine"], "vocabulary": sent.get("vocabulary")}
        return self.answer(reports.start_report(scope=self.scope(sent), user=self.user, **options), status=202)


class FindingSerializer(serializers.ModelSerializer):
    blocking = serializers.BooleanField(help_text="While open, it keeps the term out of MT glossaries.")

    class Meta:
        model = Finding
        fields = [
            "id",
            "report",
            "rule",
            "blocking",
            "source",
            "target",
            "entry",
            "reason",
            "evidence",
            "fixes",
            "state",
        ]


class FindingFilters(serializers.Serializer):
    report = Id(required=False)
    rule = serializers.ChoiceField(list(RULES), required=False)
    state = serializers.ChoiceField(Finding.State.choices, required=False)


class FixChoice(serializers.Serializer):
    fix = Id(default=0, help_text="A place in `fixes`.")


class Override(serializers.Serializer):
    reason = serializers.CharField(max_length=2000, default="")


class Findings(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """What readiness reports found. `entry` is the entry's uid."""

    serializer_class = FindingSerializer
    filters = FindingFilters
    write_role = Role.TRANSLATOR

    def rows(self) -> QuerySet[Finding]:
        return Finding.objects.filter(report__bank=self.bank).exclude(report__finished_at=None)

    @extend_schema(request=FixChoice)
    @action(detail=True, methods=["post"])
    def fix(self, request: Request, **_: Any) -> Response:
        """Apply one of its fixes."""
        fixing.apply_fix(self.get_object(), user=self.user, **self.sent(FixChoice))
        return self.retrieve(request)

    @extend_schema(request=Override)
    @action(detail=True, methods=["post"])
    def override(self, request: Request, **_: Any) -> Response:
        """Keep the term as it is, in this report and in every later one."""
        fixing.override(self.get_object(), user=self.user, **self.sent(Override))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, **_: Any) -> Response:
        """Withdraw an override, a chosen target or an exclusion."""
        fixing.reopen(self.get_object())
        return self.retrieve(request)
