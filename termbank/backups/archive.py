"""What an archive holds: a zip of `manifest.json`, `tables/NAME.jsonl` and `files/`, alike for every database."""

from dataclasses import dataclass, field

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

MANIFEST = "manifest.json"
FILES = "files/"

# True only of the installation that is running.
PASSING_TABLES = {"accounts_sentform", "django_session", "jobs_worker"}


@dataclass
class Manifest:
    version: str
    migrations: list[tuple[str, str]]
    rows: dict[str, int] = field(default_factory=dict)
    last_ids: dict[str, int] = field(default_factory=dict)
    files: int = 0
    lost: list[str] = field(default_factory=list)

    def summary(self) -> str:
        counts = {"bank": "banks_bank", "term": "banks_term", "decision": "review_decision"}
        parts = {noun: self.rows.get(table, 0) for noun, table in counts.items()} | {"file": self.files}
        return ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in parts.items())


def applied_migrations() -> list[tuple[str, str]]:
    return sorted(MigrationLoader(connection).applied_migrations)


def models_at(migrations: list[tuple[str, str]]) -> list[type[Model]]:
    """The models as those migrations left them, so that a newer program can back up and restore older data."""
    state = MigrationLoader(None).project_state(migrations)
    models = (model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy)
    # Two apps declare a table that is on its way from one to the other.
    return list({model._meta.db_table: model for model in models}.values())


def unknown(migrations: list[tuple[str, str]]) -> bool:
    return not set(migrations) <= set(MigrationLoader(None).graph.nodes)


def table_path(model: type[Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"
