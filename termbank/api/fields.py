import math
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from aligner.errors import UserError
from termbank.banks.models import Bank
from termbank.glossary.languages import closest, parse_language


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**31 - 1, **options)


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class Language(serializers.CharField):
    """A code or a name, read as the code that the bank uses for that language."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"max_length": 60, "required": False, **options})

    def to_internal_value(self, data: Any) -> str:
        try:
            return closest(parse_language(super().to_internal_value(data)), self.context["view"].bank.languages)
        except UserError as error:
            raise serializers.ValidationError(str(error)) from error


class Texts(serializers.DictField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"child": serializers.CharField(allow_blank=True), **options})

    def to_internal_value(self, data: Any) -> dict[str, str]:
        values = super().to_internal_value(data)
        return {serializers.CharField().run_validation(name): text for name, text in values.items()}


@extend_schema_field(OpenApiTypes.BINARY)
class Upload(serializers.FileField):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_empty_file=True, **options)  # the readers say what is wrong with an empty one


class LeftSerializer(serializers.Serializer):
    """What an undo left in the bank, because other work has changed or relied on it since."""

    entry = serializers.IntegerField()
    language = serializers.CharField()
    text = serializers.CharField()


class Direction(serializers.Serializer):
    source_language = Language(help_text="By default, the bank's first language.")
    target_language = Language(help_text="By default, the first of the bank's other languages.")


def direction(bank: Bank, sent: dict[str, Any]) -> tuple[str, str]:
    source, target = sent.get("source_language"), sent.get("target_language")
    source = source or next((code for code in bank.languages if code != target), "")
    return source, target or next((code for code in bank.languages if code != source), "")
