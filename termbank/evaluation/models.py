from django.db import models
from django.utils import timezone


class Reference(models.Model):
    """An uploaded glossary that runs are measured against. Its pairs never enter the bank, so no run learns them."""

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="references")
    name = models.CharField(max_length=255)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    links = models.JSONField()  # [source, target, strength]
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Comparison(models.Model):
    """Some runs, measured by a job. Only a bank's latest few are kept."""

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="comparisons")
    job = models.OneToOneField("jobs.Job", models.CASCADE, related_name="comparison")
    runs = models.JSONField()  # their ids, rising
    reference = models.ForeignKey(Reference, models.CASCADE, null=True, related_name="+")  # or else the decisions
    complete = models.BooleanField()
    decisions = models.JSONField(default=list)  # how many stood when it was made, and the last one's id
    reports = models.BinaryField(default=b"")  # one for each run, as compressed JSON

    def __str__(self) -> str:
        return str(self.runs)
