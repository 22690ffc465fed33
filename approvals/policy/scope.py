"""What one run may touch, fixed by code before the model sees anything."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Scope:
    subject: str
    """The one thing that the run may change. Only the tools know what it names."""

    customer: str
    """Whose data the run may read. Only the tools know what it names."""

    tools: tuple[str, ...]
    team: tuple[str, ...] = ()
    """The usernames that work may be assigned to."""

    contacts: tuple[str, ...] = ()
    """The e-mail addresses that the run may see. Others are masked in its results."""

    from_mail: bool = False
    """No one on the team asked for the run."""

    as_of: datetime | None = None
    """In a rehearsal, the moment that the run is to see. Nothing later may reach it."""
