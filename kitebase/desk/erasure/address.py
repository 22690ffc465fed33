"""Finds one address, in either spelling, in a text or a column."""

import json
import re
from dataclasses import dataclass

from django.db.models import Q
from django.utils.functional import cached_property

from approvals.audit.erasure import ERASED
from kitebase.desk.models import spellings


@dataclass(frozen=True)
class Address:
    email: str

    @cached_property
    def spellings(self) -> set[str]:
        return spellings(self.email)

    def is_in(self, value: object) -> bool:
        """A text, a file's bytes, or any JSON."""
        match value:
            case str():
                lowered = value.lower()
                is_likely = any(each in lowered for each in self.spellings)
                return is_likely and self._whole.search(value) is not None
            case bytes() | memoryview():
                return self.is_in(bytes(value).decode(errors="replace"))
            case dict():
                return self.is_in([*value.items()])
            case list() | tuple():
                return any(map(self.is_in, value))
        return False

    def may_be_in(self, *columns: str) -> Q:
        """It narrows the rows down for `is_in`."""
        written = self.spellings | {json.dumps(each)[1:-1] for each in self.spellings}
        tests = ((f"{column}__icontains", each) for column in columns for each in written)
        return Q(*tests, _connector=Q.OR)

    def cut_from(self, text: str) -> str:
        return self._whole.sub(ERASED, text)

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        """ana@ is not named by dana@, nor example.com by example.com.au."""
        either = "|".join(map(re.escape, self.spellings))
        return re.compile(rf"(?<![\w.+-])(?:{either})(?![\w-]|\.\w)", re.IGNORECASE)
