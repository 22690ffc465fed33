"""What a reviewer is shown of a call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from approvals.policy.sourcing.reading import Citation

CITATIONS = TypeAdapter(tuple[Citation, ...])


@dataclass(frozen=True)
class Card:
    """Drawn when a call is proposed or edited, then stored: the effect is made from this copy."""

    title: str
    lines: Mapping[str, str] = field(default_factory=dict)
    """Short labelled values, such as the recipient."""

    before: str = ""
    after: str = ""
    text: str = ""
    """The full text that will be sent or saved. Findings point into it."""

    consequence: str = ""
    options: Sequence[str] = ()
    """Answers to pick from, if it is a question."""

    replaces: str | None = None
    """The passage whose place `text` takes, if it changes a document. Their difference is shown."""

    citations: Sequence[Citation] = ()
    """The sentences of `text` that quote what the run read, with their passages. None is sent."""

    def __post_init__(self) -> None:
        # A stored card has them as JSON.
        object.__setattr__(self, "citations", CITATIONS.validate_python(self.citations))
