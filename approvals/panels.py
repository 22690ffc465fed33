"""What is shown beside a card or a run. The app that owns the subject registers it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from approvals.models import Mandate


@dataclass(frozen=True)
class Panel:
    url: str
    """The subject's own page."""

    template: str
    context: Mapping[str, object]
    notice: str = ""
    """Shown above the card."""


_draw: Callable[[Mandate], Panel | None] | None = None


def register_panel(draw: Callable[[Mandate], Panel | None]) -> None:
    global _draw
    _draw = draw


def panel_for(mandate: Mandate) -> Panel | None:
    return _draw(mandate) if _draw else None
