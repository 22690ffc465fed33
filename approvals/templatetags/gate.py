"""Template filters for the gate's pages."""

import json
from collections.abc import ItemsView, Mapping
from datetime import datetime

from django import template
from django.utils import dateformat, timezone

from approvals.gate import policy_summary
from approvals.tools import declared
from approvals.views import highlights

register = template.Library()
register.simple_tag(highlights.cited)
register.filter("diff", highlights.diff)
register.filter("whom", policy_summary.whom)
register.filter("marked", highlights.marked)


@register.filter
def risk_label(risk: str) -> str:
    return policy_summary.RISK_LABELS.get(risk, "")


@register.filter
def is_a_letter(tool: str) -> bool:
    """Its card can't say: any tool may have an argument named To."""
    return tool in declared() and declared()[tool].is_a_letter


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if 0 < seconds < 10:
        return f"{max(round(seconds, 1), 0.1):g} s"
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    parts = [(hours, "h"), (minutes, "min")] if hours else [(minutes, "min"), (rest, "s")]
    return " ".join(f"{count} {unit}" for count, unit in parts if count) or "0 s"


@register.filter
def distance(moment: datetime) -> str:
    """How far a moment is from now, either way, in one coarse unit."""
    minutes = int(abs((timezone.now() - moment).total_seconds()) // 60)
    if minutes < 60:
        return f"{minutes} min" if minutes else "<1 min"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // (24 * 60)} d"


@register.filter
def percent(share: float | None) -> str:
    """Never rounds to all or nothing, which a manager would read as a proof."""
    if share is None:
        return "–"
    if 0.995 <= share < 1:
        return ">99%"
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


@register.filter
def pretty(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


@register.filter
def pairs(mapping: Mapping[object, object]) -> ItemsView[object, object]:
    """For keys that others choose. To a template, `mapping.items` is first the key "items"."""
    return mapping.items()


@register.filter
def wait(since: datetime) -> str:
    """Finer than `distance`, since a target is set in hours."""
    minutes = int(abs((timezone.now() - since).total_seconds()) // 60)
    hours, rest = divmod(minutes, 60)
    return f"{hours} h {rest:02}" if rest and 1 <= hours < 10 else distance(since)


@register.filter(expects_localtime=True)
def moment(at: datetime) -> str:
    return dateformat.format(
        at, "j M, H:i" if at.year == timezone.localdate().year else "j M Y, H:i"
    )
