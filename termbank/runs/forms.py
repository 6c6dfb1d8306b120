from io import BytesIO
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy

from aligner.messages import language_name
from termbank.banks.models import Bank
from termbank.corpora.models import Corpus
from termbank.glossary.languages import pair_name
from termbank.runs.services import MAX_TOP
from termbank.wording import gettext as _
from termbank.wording import ngettext

MAX_LIST_SIZE = 20 << 20


def _directions(corpus: Corpus, bank: Bank) -> list[tuple[str, str]]:
    source, target = corpus.source_language, corpus.target_language
    if target:
        return [(source, target), (target, source)]
    return [(source, code) for code in bank.languages if code != source] or [(source, "")]


class CorporaField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        super().__init__(Corpus.objects.none(), **options)

    def label_from_instance(self, corpus: Corpus) -> str:
        languages = "–".join(map(language_name, corpus.languages))
        size = ngettext("%(count)s segment", "%(count)s segments", corpus.segment_count)
        if corpus.kind == Corpus.Kind.LISTS:
            size = ngettext("%(count)s term", "%(count)s terms", corpus.segment_count)
        # Isolates keep an Arabic name from reordering what follows it.
        return f"\u2068{corpus.name}\u2069 · {corpus.get_kind_display()} · {languages} · {size}"


class RunForm(forms.Form):
    corpora = CorporaField(
        label=gettext_lazy("Corpora"), error_messages={"required": gettext_lazy("Choose at least one corpus.")}
    )
    pair = forms.ChoiceField(label=gettext_lazy("Direction"), required=False)
    terms = forms.CharField(
        label=gettext_lazy("Terms, one a line"),
        required=False,
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
        help_text=gettext_lazy("The run proposes translations for these, instead of finding terms itself."),
    )
    terms_file = forms.FileField(
        label=gettext_lazy("Or a file of terms"), required=False, help_text=gettext_lazy("A list or a glossary.")
    )
    general_corpora = CorporaField(
        label=gettext_lazy("General-language text"),
        required=False,
        help_text=gettext_lazy("Everyday text, such as news, helps to tell terms from common words."),
    )
    method = forms.ChoiceField(label=gettext_lazy("Method"), required=False, initial="auto")
    training_corpora = CorporaField(
        label=gettext_lazy("Text to train on"),
        required=False,
        help_text=gettext_lazy("Only for a method that learns word vectors, when the run is on term lists."),
    )
    top = forms.IntegerField(
        label=gettext_lazy("Proposals for each term"), required=False, initial=5, min_value=1, max_value=MAX_TOP
    )

    def __init__(self, bank: Bank, *args: Any, **options: Any) -> None:
        from aligner.methods import METHODS

        super().__init__(*args, **options)
        self.corpora_found = list(bank.corpora.visible())
        self.has_texts = len(self.corpora_found) > 1 and any(
            corpus.kind != Corpus.Kind.LISTS for corpus in self.corpora_found
        )
        fields: dict[str, Any] = self.fields
        fields["corpora"].queryset = bank.corpora.visible()
        for name in ("general_corpora", "training_corpora"):
            fields[name].queryset = bank.corpora.visible().exclude(kind=Corpus.Kind.LISTS)
        pairs = list(dict.fromkeys(pair for corpus in self.corpora_found for pair in _directions(corpus, bank)))
        fields["pair"].choices = [(":".join(pair), pair_name(*pair)) for pair in pairs]
        if len({frozenset(pair) for pair in pairs}) > 1 or len({one.source_language for one in self.corpora_found}) > 1:
            fields["pair"].choices = [("", _("As in the corpus")), *fields["pair"].choices]
        fields["method"].choices = [
            (name, _("%(name)s: %(note)s") % {"name": name, "note": method.summary}) for name, method in METHODS.items()
        ]

    def arguments(self) -> dict[str, Any]:
        """For `start_run`."""
        data = self.cleaned_data
        first = data["corpora"][0]
        source, target = data["pair"].split(":") if data["pair"] else (first.source_language, first.target_language)
        return {
            **{name: list(data[name]) for name in ("corpora", "general_corpora", "training_corpora")},
            "source_language": source,
            "target_language": target,
            "terms": data["terms"].splitlines()
            + (read_terms(data["terms_file"], source) if data["terms_file"] else []),
            "method": data["method"] or "auto",
            "top": data["top"] or 5,
        }

    def clean_terms_file(self) -> UploadedFile | None:
        file = self.cleaned_data["terms_file"]
        if file and file.size > MAX_LIST_SIZE:
            raise forms.ValidationError(_("A file of terms can have at most 20 MB."))
        return file


def read_terms(upload: UploadedFile, language: str) -> list[str]:
    from termbank.formats.files import InputFile
    from termbank.formats.readers import read_term_list

    content = upload.read()
    return list(read_term_list(InputFile(upload.name or "", len(content), lambda: BytesIO(content)), language))
