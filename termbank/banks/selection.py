"""Entries that a person picked on the Terms page: some rows, or all that a search and its filters find."""

from dataclasses import asdict, dataclass, field
from typing import Any

from termbank.banks.models import Bank, Concept
from termbank.banks.search import Filters, search_entries
from termbank.database import batches


@dataclass(frozen=True)
class Selection:
    """The query is taken as it stands, so that no forgiven typo widens what is changed or exported."""

    query: str = ""
    filters: Filters = field(default_factory=Filters)
    entries: list[int] | None = None  # with these, the search only says where they were picked

    def ids(self, bank: Bank) -> list[int]:
        if self.entries is None:
            return list(search_entries(bank, self.query, self.filters))
        rows = (Concept.objects.filter(pk__in=some).values_list("pk", "bank") for some in batches(self.entries, 5000))
        present = {pk for some in rows for pk, own in some if own == bank.pk}
        return [pk for pk in dict.fromkeys(self.entries) if pk in present]

    def as_json(self) -> dict[str, Any]:
        filters = {name: value for name, value in asdict(self.filters).items() if value and name != "recent_first"}
        return {"q": self.query, **filters} | ({} if self.entries is None else {"entries": self.entries})

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Selection":
        filters = {name: value for name, value in values.items() if name not in ("q", "entries")}
        return cls(values.get("q", ""), Filters(**filters), values.get("entries"))
