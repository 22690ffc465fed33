"""What a run read, and the passages of it that a card shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from approvals.policy.outgoing.text import Span

MARGIN = 110


class Kind(StrEnum):
    ARTICLE = "article"
    PLAYBOOK = "playbook"
    NOTICE = "notice"
    MESSAGE = "message"
    ATTACHMENT = "attachment"
    RESULT = "result"
    REQUEST = "request"


class Standing(StrEnum):
    """A quotation that stands in several texts is credited to the first of these."""

    PUBLIC = "public"
    PRIVATE = "private"
    CUSTOMERS = "customers"


@dataclass(frozen=True)
class Passage:
    """A quotation where it was found."""

    name: str
    kind: Kind
    standing: Standing
    id: int | None
    before: str
    words: str
    after: str


@dataclass(frozen=True)
class Citation:
    """A sentence of a reply, and what was found of the quotations for it."""

    span: Span | None
    """None if the model named a sentence that is not in the reply."""

    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Read:
    """One text, as the run was given it."""

    name: str
    text: str
    kind: Kind
    standing: Standing = Standing.PUBLIC
    id: int | None = None
    """An article's."""

    def passage(self, span: Span) -> Passage:
        start, end = span
        before, after = self.text[max(start - MARGIN, 0) : start], self.text[end : end + MARGIN]
        if start > MARGIN:
            before = "…" + before.split(" ", 1)[-1]
        if end + MARGIN < len(self.text):
            after = after.rsplit(" ", 1)[0] + "…"
        words = self.text[start:end]
        return Passage(self.name, self.kind, self.standing, self.id, before, words, after)


@dataclass(frozen=True)
class Reading:
    texts: Sequence[Read] = ()
    given: str = ""
    """What a reply may state and no one need cite, such as today's date."""

    unsearchable: Sequence[str] = ()
    """The names of files that the run looked at, and that have no text."""

    @property
    def size(self) -> int:
        return sum(len(each.text) for each in self.texts)
