from django.utils.translation import gettext_lazy as _

from termbank.evaluation.models import Comparison
from termbank.evaluation.services import COMPARE, measure
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.registry import handler


@handler(COMPARE, title=_("Comparing runs"), urgent=True)
def compare_runs(job: Job, monitor: JobMonitor) -> None:
    if comparison := Comparison.objects.filter(job=job).first():  # it goes with its reference
        measure(comparison, monitor)
