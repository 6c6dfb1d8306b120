from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.banks.models import Role
from termbank.jobs import services
from termbank.jobs.models import Job
from termbank.jobs.views import get_own_job


class JobSerializer(serializers.ModelSerializer):
    active = serializers.BooleanField(help_text="Ask again while this is true.")
    progress = serializers.FloatField(help_text="Of the stage, from 0 to 1.")
    lacks_worker = serializers.BooleanField(help_text="No worker that could do it is alive.")
    waits_for = serializers.CharField(help_text="`broker` while that cannot be reached, `job` for another, or blank.")

    class Meta:
        model = Job
        fields = [
            *("id", "kind", "state", "active", "stage", "progress", "error", "result", "lacks_worker", "waits_for"),
            *("created_at", "started_at", "finished_at"),
        ]


class JobFilters(serializers.Serializer):
    kind = serializers.CharField(required=False)
    state = serializers.ChoiceField(Job.State.choices, required=False)


class Jobs(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """The progress of imports, runs, reports and exports."""

    serializer_class = JobSerializer
    filters = JobFilters
    write_role = Role.VIEWER  # get_own_job decides

    def rows(self) -> QuerySet[Job]:
        return self.bank.jobs.filter(parent=None).order_by("-pk")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **kwargs: Any) -> Response:
        """For whoever started the job, and for admins."""
        job = get_own_job(request, kwargs["slug"], kwargs["pk"])
        services.cancel(job)
        return self.answer(job)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, **kwargs: Any) -> Response:
        """Queue a failed or cancelled job again."""
        job = get_own_job(request, kwargs["slug"], kwargs["pk"])
        services.retry(job)
        return self.answer(job)
