"""Where a bank keeps what its seeds taught, in the file storage that all workers share."""

from contextlib import suppress
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from termbank.banks.access import readable_banks
from termbank.banks.models import Bank, Consultation
from termbank.jobs.storage import LESSONS
from termbank.runs.models import Run


@dataclass(frozen=True)
class BankShelf:
    """A file's name has the direction, the bank and its references, so it serves no other bank and no other reader."""

    source: str
    target: str
    teachers: tuple[int, ...]  # the bank, and then those of its references that gave pairs

    @property
    def _parts(self) -> list[str]:
        return [self.source, self.target, *map(str, self.teachers)]

    @property
    def _path(self) -> str:
        return f"{LESSONS}/{'_'.join(self._parts)}"

    def read(self) -> bytes:
        with suppress(FileNotFoundError), default_storage.open(self._path) as file:
            return file.read()
        return b""

    def write(self, data: bytes) -> None:
        """Those of admins who read other references stay, as long as the bank names these."""
        named = set(map(str, Consultation.objects.filter(bank=self.teachers[0]).values_list("reference", flat=True)))
        for path, parts in _kept():
            if path == self._path or (parts[2] == self._parts[2] and not named.issuperset(parts[3:])):
                default_storage.delete(path)
        path = default_storage.save(self._path, ContentFile(data))
        # Another worker may have written it meanwhile, or a bank that taught it may have been deleted.
        if path != self._path or Bank.objects.filter(pk__in=self.teachers, closed=False).count() < len(self.teachers):
            default_storage.delete(path)


def may_read_teachers(run: Run, user: User) -> bool:
    """A run's gain tells how large its references are, and how well they teach."""
    teachers = run.gain.get("teachers", [])
    return readable_banks(user).filter(pk__in=teachers).count() == len(teachers)


def forget_lessons(bank_id: int) -> None:
    """The bank's own, and those of other banks that it helped to teach."""
    for path, parts in _kept():
        if str(bank_id) in parts[2:]:
            default_storage.delete(path)


def _kept() -> list[tuple[str, list[str]]]:
    with suppress(FileNotFoundError):
        return [(f"{LESSONS}/{name}", name.split("_")) for name in default_storage.listdir(LESSONS)[1]]
    return []
