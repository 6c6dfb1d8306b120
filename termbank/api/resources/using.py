from typing import Any

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.fields import Upload
from termbank.api.resources.corpora import FILE
from termbank.api.resources.outputs import ExportSerializer, FileOutputs, PartInUse
from termbank.api.resources.runs import corpus_ids, named_corpora
from termbank.exports import using
from termbank.exports.models import Output
from termbank.exports.views import outputs as pages
from termbank.usage.layouts import LAYOUTS


class NewCheck(PartInUse):
    files = serializers.ListField(
        child=Upload(), max_length=2, default=list, help_text="One file, or a text and its line-aligned translation."
    )
    corpora = corpus_ids(default=list, help_text="In place of files: parallel corpora of the bank.")


class NewAnnotation(NewCheck):
    format = serializers.ChoiceField(list(LAYOUTS), default="tla")
    by = serializers.ChoiceField(["lemma", "stem"], default="lemma", help_text="How terms are found.")
    mt_ready = serializers.BooleanField(default=False, help_text="Skip the terms that an MT export would hold back.")
    training = serializers.BooleanField(default=False, help_text="Make training data from parallel text.")


class UsageFilters(serializers.Serializer):
    name = serializers.CharField(required=False)


class Uses(FileOutputs):
    filters = UsageFilters
    parser_classes = [JSONParser, MultiPartParser]

    def inputs(self, sent: dict[str, Any]) -> dict[str, Any]:
        corpora = [corpus.pk for corpus in named_corpora(self.bank, sent["corpora"])]
        return {"scope": self.scope(sent), "user": self.user, "uploads": sent["files"], "corpora": corpora}


class Checks(Uses):
    """Translations held against the bank. `summary` has the totals, and `file` a row for each term."""

    kind = Output.Kind.CHECK

    @extend_schema(request=NewCheck, responses={202: ExportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """When its job is done, fetch `file` or `alarms`. The latest ten are kept."""
        return self.answer(using.start_check(**self.inputs(self.sent(NewCheck))), status=202)

    @extend_schema(responses=FILE)
    @action(detail=True)
    def alarms(self, request: Request, slug: str, pk: int) -> FileResponse:
        """Each alarm with its line and both sentences, as CSV. Not for viewers."""
        return pages.listing(request._request, slug, self.finished(pk).pk)


class Annotations(Uses):
    """Source text with the bank's terms marked, for machine translation. Viewers cannot fetch its `file`."""

    kind = Output.Kind.ANNOTATION

    @extend_schema(request=NewAnnotation, responses={202: ExportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """When its job is done, fetch `file`. The latest ten are kept."""
        sent = self.sent(NewAnnotation)
        options = {name: sent[name] for name in ("format", "by", "mt_ready", "training")}
        return self.answer(using.start_annotation(**self.inputs(sent), **options), status=202)
