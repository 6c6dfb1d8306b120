from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.api.base import BankResource
from termbank.api.fields import Direction, Id, Language, Upload
from termbank.api.resources.jobs import JobSerializer
from termbank.banks.models import Role
from termbank.corpora import services
from termbank.corpora.concordance import MAX_PAGE, concordance
from termbank.corpora.models import Corpus, Document
from termbank.corpora.views import download_original
from termbank.glossaries import importing
from termbank.glossaries.models import GlossaryImport

FILE = {(200, "*/*"): OpenApiTypes.BINARY}


class CorpusSerializer(serializers.ModelSerializer):
    ready = serializers.BooleanField(source="visible", help_text="It holds an imported file, so runs may use it.")

    class Meta:
        model = Corpus
        fields = ["id", "name", "kind", "source_language", "target_language", "ready", "segment_count", "created_at"]


class Files(serializers.Serializer):
    files = serializers.ListField(child=Upload(), min_length=1)
    languages = serializers.ListField(
        child=serializers.CharField(max_length=60, allow_blank=True),
        required=False,
        help_text="One for each file that holds a single language. Found from the text if left out.",
    )
    kind = serializers.ChoiceField(services.UPLOAD_KINDS, required=False, help_text="By default, parallel.")


class NewCorpus(Direction, Files):
    name = serializers.CharField(max_length=200, required=False)


class CorpusUpload(serializers.Serializer):
    corpus = CorpusSerializer()
    job = JobSerializer()


class DocumentPair(serializers.Serializer):
    original = Id()
    translation = Id(allow_null=True)


class CorpusFilters(serializers.Serializer):
    kind = serializers.ChoiceField(Corpus.Kind.choices, required=False)
    ready = serializers.BooleanField(source="visible", required=False)


class Corpora(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """Parallel text, comparable text, source text and term lists."""

    serializer_class = CorpusSerializer
    filters = CorpusFilters
    parser_classes = [MultiPartParser]

    def rows(self) -> QuerySet[Corpus]:
        return self.bank.corpora.kept() if self.action == "list" else self.bank.corpora.filter(deleted=False)

    @extend_schema(request=NewCorpus, responses={202: CorpusUpload})
    def create(self, request: Request, **_: Any) -> Response:
        """Upload files as a new corpus. A worker imports them."""
        return self.answer(
            services.import_files(bank=self.bank, user=self.user, **self.sent(NewCorpus)), CorpusUpload, 202
        )

    @extend_schema(request=Files, responses={202: CorpusUpload})
    @action(detail=True, methods=["post"])
    def files(self, request: Request, **_: Any) -> Response:
        """Add files to the corpus."""
        corpus = self.get_object()
        sent = {"kind": corpus.kind} | self.sent(Files)
        return self.answer(
            services.import_files(bank=self.bank, user=self.user, corpus=corpus, **sent), CorpusUpload, 202
        )

    @extend_schema(request=DocumentPair, responses={204: None})
    @action(detail=True, methods=["post"], parser_classes=[JSONParser])
    def pair(self, request: Request, **_: Any) -> Response:
        """Correct which document is the translation of which, before they are aligned."""
        corpus, sent = self.get_object(), self.sent(DocumentPair)
        services.set_translation(corpus, sent["original"], sent["translation"])
        return Response(status=204)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def align(self, request: Request, **_: Any) -> Response:
        """Align the sentences of documents that were uploaded as `translations`."""
        return self.answer(services.align_documents(self.get_object(), user=self.user), JobSerializer, 202)

    @extend_schema(responses={202: JobSerializer})
    def destroy(self, request: Request, **_: Any) -> Response:
        """Entries and decisions stay."""
        return self.answer(services.delete_corpus(self.get_object(), user=self.user), JobSerializer, 202)


class DocumentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Document
        fields = [
            *("id", "corpus", "name", "size", "sha256", "format", "language", "translation"),
            *("state", "message", "segment_count", "set_aside"),
        ]


class DocumentFilters(serializers.Serializer):
    corpus = Id(required=False)
    state = serializers.ChoiceField(Document.State.choices, required=False)


class Documents(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """Uploaded files. `message` says why one failed."""

    serializer_class = DocumentSerializer
    filters = DocumentFilters

    def rows(self) -> QuerySet[Document]:
        return Document.objects.shown().filter(corpus__bank=self.bank)

    @extend_schema(responses=FILE)
    @action(detail=True)
    def file(self, request: Request, **_: Any) -> FileResponse:
        """The file as it was uploaded, once it is imported. A refused one is not kept."""
        return download_original(self.get_object())

    @extend_schema(responses={202: JobSerializer})
    def destroy(self, request: Request, **_: Any) -> Response:
        """Remove it with its segments, and the file that it is aligned with. The last file takes its corpus with it."""
        return self.answer(services.remove_document(self.get_object(), user=self.user), JobSerializer, 202)


class ConcordanceQuery(serializers.Serializer):
    q = serializers.CharField(max_length=500)
    language = Language(help_text="By default, the bank's first language.")


class HitSerializer(serializers.Serializer):
    text = serializers.CharField()
    spans = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))
    other_text = serializers.CharField()
    other_language = serializers.CharField()
    corpus = serializers.CharField()
    document = serializers.CharField()


class Concordance(BankResource):
    serializer_class = HitSerializer
    filters = ConcordanceQuery

    def list(self, request: Request, **_: Any) -> Response:
        """The segments that hold a term, in any inflected form."""
        asked = self.asked(ConcordanceQuery)
        search = self.bank, asked["q"], asked.get("language", self.bank.source_language)

        def hits(places: Any) -> Any:
            starts = range(0, len(places), MAX_PAGE)
            pages = (concordance(*search, offset=places[at], limit=len(places) - at) for at in starts)
            return [hit for page in pages for hit in page.hits]

        return self.page(range(concordance(*search, limit=0).total), HitSerializer, hits)


class GlossarySerializer(serializers.ModelSerializer):
    job = JobSerializer(allow_null=True)

    class Meta:
        model = GlossaryImport
        fields = ["id", "name", "format", "state", "conflicts", "report", "job", "created_at"]


class GlossaryOptions(serializers.Serializer):
    conflicts = serializers.ChoiceField(
        GlossaryImport.Conflicts.choices,
        required=False,
        help_text="By default, what the preview proposes; with no preview, keep.",
    )


class NewGlossary(GlossaryOptions):
    file = Upload()
    apply = serializers.BooleanField(default=False, help_text="Import it at once, without a preview.")


class Glossaries(mixins.ListModelMixin, mixins.RetrieveModelMixin, BankResource):
    """Glossaries that are imported into the bank's entries."""

    serializer_class = GlossarySerializer
    read_role = Role.ADMIN
    parser_classes = [JSONParser, MultiPartParser]

    def rows(self) -> QuerySet[GlossaryImport]:
        return self.bank.glossary_imports.select_related("job")

    @extend_schema(request={"multipart/form-data": NewGlossary}, responses={202: GlossarySerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Upload a glossary. When its job is done, `report` says what would change, or did."""
        return self.answer(
            importing.upload_glossary(bank=self.bank, user=self.user, **self.sent(NewGlossary)), status=202
        )

    @extend_schema(request=GlossaryOptions, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def apply(self, request: Request, **_: Any) -> Response:
        """Import a previewed glossary."""
        job = importing.start_import(self.get_object(), user=self.user, **self.sent(GlossaryOptions))
        return self.answer(job, JobSerializer, 202)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        """Take the import back, except for what other work has changed or relied on since."""
        return self.answer(importing.start_undo(self.get_object(), user=self.user), JobSerializer, 202)
