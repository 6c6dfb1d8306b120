from functools import partial
from typing import Any

from django.apps import AppConfig
from django.db import transaction
from django.db.models.signals import post_delete


class ToolsConfig(AppConfig):
    name = "termbank.tools"

    def ready(self) -> None:
        # A signal, because keys also go with their maker's access.
        post_delete.connect(_delete_file, sender=self.get_model("Key"))


def _delete_file(instance: Any, **kwargs: Any) -> None:
    if instance.file:
        transaction.on_commit(partial(instance.file.storage.delete, instance.file.name))
