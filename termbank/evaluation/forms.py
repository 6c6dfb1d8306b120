from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy

from aligner.records import Kind
from termbank.banks.models import Bank
from termbank.evaluation.models import Reference
from termbank.evaluation.plot import PENS
from termbank.jobs.models import Job
from termbank.runs.forms import pair_name
from termbank.runs.models import Run
from termbank.wording import gettext as _

MAX_RUNS = len(PENS)
RUNS_OFFERED = 60
DECISIONS = "decisions"


def run_label(run: Run) -> str:
    # Isolates keep an Arabic name from reordering what follows it.
    return f"#{run.pk} {run.method} · \u2068{run.name}\u2069"


def direction_of(row: Run | Reference) -> str:
    return f"{row.source_language}:{row.target_language}"


class CompareForm(forms.Form):
    """Bound even on a first visit, which compares the latest runs against the latest reference."""

    pair = forms.ChoiceField(label=gettext_lazy("Direction"), widget=forms.Select({"data-submit": True}))
    runs = forms.TypedMultipleChoiceField(label=gettext_lazy("Runs"), coerce=int, widget=forms.CheckboxSelectMultiple)
    reference = forms.ChoiceField(label=gettext_lazy("Against"))
    cut = forms.IntegerField(label=gettext_lazy("Confidence cut, in percent"), min_value=0, max_value=100)
    complete = forms.BooleanField(
        label=gettext_lazy("The reference is complete"),
        required=False,
        help_text=gettext_lazy("A proposal for a term that it lacks is then an error. Otherwise it is left out."),
    )

    def __init__(self, bank: Bank, query: QueryDict) -> None:
        finished = (
            bank.runs.filter(job__state=Job.State.DONE)
            .exclude(results="")
            .exclude(kind=Kind.SOURCE)
            .defer("terms", "timings")
        )
        pairs = {direction_of(run): pair_name(run.source_language, run.target_language) for run in finished}
        self.direction = str(query["pair"]) if query.get("pair") in pairs else next(iter(pairs), "")
        self.offered = {run.pk: run for run in finished if direction_of(run) == self.direction}
        self.references = {
            str(row.pk): row for row in bank.references.defer("links") if direction_of(row) == self.direction
        }
        # What belongs to another direction, or was deleted since, gives way to the default.
        data = query.copy()
        data["pair"] = self.direction
        chosen = [pk for pk in query.getlist("runs") if pk in set(map(str, self.offered))]
        data.setlist("runs", chosen or [str(pk) for pk in list(self.offered)[:3]])
        if query.get("reference") not in (DECISIONS, *self.references):
            data["reference"] = next(iter(self.references), DECISIONS)
        data.setdefault("cut", "50")
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["pair"].choices = list(pairs.items())
        fields["runs"].choices = [
            (pk, run_label(run))
            for at, (pk, run) in enumerate(self.offered.items())
            if at < RUNS_OFFERED or str(pk) in chosen
        ]
        fields["reference"].choices = [
            *((pk, row.name) for pk, row in self.references.items()),
            (DECISIONS, _("The bank's decisions")),
        ]

    def clean_runs(self) -> list[Run]:
        runs = [self.offered[pk] for pk in sorted(set(self.cleaned_data["runs"]))]
        if len(runs) > MAX_RUNS:
            raise forms.ValidationError(_("Choose at most %(count)s runs.") % {"count": MAX_RUNS})
        return runs

    def clean_reference(self) -> Reference | None:
        return self.references.get(self.cleaned_data["reference"])
