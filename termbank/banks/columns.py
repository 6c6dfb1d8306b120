"""The table of fields, as Django's columns and choices."""

from collections.abc import Mapping
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy

from termbank.glossary.fields import Field, Kind


def choices(labels: Mapping[str, str]) -> list[tuple[str, Any]]:
    return [(value, gettext_lazy(label)) for value, label in labels.items()]


def columns(fields: Mapping[str, Field]) -> dict[str, models.Field]:
    return {name: _column(field) for name, field in fields.items()}


def _column(field: Field) -> models.Field:
    label = gettext_lazy(field.label)
    match field.kind:
        case Kind.FLAG:
            return models.BooleanField(label, default=False)
        case Kind.COUNT:
            return models.PositiveIntegerField(label, null=True, blank=True)
        case Kind.FIGURE:
            return models.FloatField(label, null=True, blank=True)
        case Kind.MAP:
            return models.JSONField(label, default=dict, blank=True)
    if field.length:
        return models.CharField(label, max_length=field.length, choices=choices(field.choices) or None, blank=True)
    return models.TextField(label, blank=True)
