from functools import partial
from typing import Any

from django.apps import AppConfig
from django.db import transaction
from django.db.models.signals import post_delete


class ExportsConfig(AppConfig):
    name = "termbank.exports"

    def ready(self) -> None:
        # A signal, because outputs also go when their bank does.
        post_delete.connect(_delete_files, sender=self.get_model("Output"))


def _delete_files(instance: Any, **kwargs: Any) -> None:
    from termbank.jobs.storage import delete_folder

    transaction.on_commit(partial(delete_folder, instance.folder))
