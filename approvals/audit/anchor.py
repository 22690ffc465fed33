"""The newest seal, kept in a file so that a log whose tail was cut off shows it."""

import os
from dataclasses import dataclass

from django.conf import settings
from filelock import FileLock

from approvals.models import Seal


@dataclass(frozen=True)
class Anchor:
    number: int = 0
    value: str = ""

    def __str__(self) -> str:
        return f"{self.number}:{self.value}"

    @classmethod
    def parse(cls, written: str) -> "Anchor":
        number, _, value = written.strip().partition(":")
        return cls(int(number), value)

    def is_in_the_log(self) -> bool:
        return not self.number or Seal.objects.filter(pk=self.number, value=self.value).exists()


def read() -> Anchor | None:
    try:
        return Anchor.parse(settings.AUDIT_ANCHOR.read_text())
    except (FileNotFoundError, ValueError):
        return None


def advance(newest: Anchor) -> None:
    """It stays put once the log has lost the seal that it names: that is the evidence of a cut."""
    path = settings.AUDIT_ANCHOR
    with FileLock(f"{path}.lock"):
        kept = read()
        if kept is None or (kept.number < newest.number and kept.is_in_the_log()):
            draft = path.with_name(f"{path.name}.new")
            with draft.open("w") as file:
                print(newest, file=file, flush=True)
                os.fsync(file.fileno())
            draft.replace(path)
