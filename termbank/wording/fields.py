"""Columns that hold messages as codes with their values. To the database and to migrations they are the plain kinds."""

import json
from contextlib import suppress
from typing import Any

from django.db import models

from aligner.messages import Message, packed, unpacked


class HoldsMessages:
    def stored(self, value: Any) -> Any:
        """What the column holds. Bulk writes ask for it too."""
        raise NotImplementedError

    def deconstruct(self: Any) -> Any:
        name, _path, args, options = super().deconstruct()  # type: ignore[misc]
        return name, f"django.db.models.{self.get_internal_type()}", args, options


class MessageField(HoldsMessages, models.TextField):
    """A message with no values is stored as its code alone, so the sentences that 0.1.0 stored are read as codes."""

    def stored(self, value: Any) -> Any:
        if not isinstance(value, Message):
            return value
        return json.dumps(packed(value), ensure_ascii=False) if value.values or value.context else value.code

    def get_prep_value(self, value: Any) -> Any:
        return super().get_prep_value(self.stored(value))

    def from_db_value(self, value: Any, *_arguments: Any) -> Any:
        if value and value.startswith('{"$'):
            with suppress(ValueError):
                return unpacked(json.loads(value))
        return value and Message(value)


class MessagesField(HoldsMessages, models.JSONField):
    """JSON with messages anywhere in it."""

    def stored(self, value: Any) -> Any:
        return packed(value)

    def get_prep_value(self, value: Any) -> Any:
        return super().get_prep_value(self.stored(value))

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return unpacked(super().from_db_value(value, expression, connection))
