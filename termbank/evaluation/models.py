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
