"""Template tags for the dashboard."""

import math
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import template
from django.urls import reverse

from approvals.metrics.selection import Selection
from approvals.templatetags.gate import duration

register = template.Library()


@register.filter
def exact_percent(share: float | Decimal) -> str:
    """Rounded down, since it is a bound."""
    return f"{math.floor(round(float(share) * 10_000, 6)) / 100:g}%"


@register.filter
def ms(milliseconds: int | None) -> str:
    return duration(None if milliseconds is None else milliseconds / 1_000)


@register.filter
def figure(number: float | None, places: int = 1) -> str:
    return "–" if number is None else f"{number:,.{places}f}"


@register.filter
def ending_label(ending: str) -> str:
    return {"approved": "Unchanged", "revised": "Sent back"}.get(ending, ending.capitalize())


@register.filter
def dollars(amount: float | None) -> str:
    return "–" if amount is None else f"${amount:,.3f}"


@register.simple_tag(takes_context=True)
def calls_url(context: template.RequestContext, figure: str, **narrowed: object) -> str:
    """The list of the calls that a figure counts, within the page's own selection."""
    query = {**vars(context["selection"]), **narrowed, "figure": figure}
    return reverse("metric_calls", query={key: str(value) for key, value in query.items() if value})


@register.simple_tag
def narrowed(selection: Selection, by: str, to: Any) -> Selection:
    return replace(selection, days=1, until=to) if by == "day" else replace(selection, **{by: to})


@register.filter
def get(mapping: Mapping[str, object], key: str) -> object:
    return mapping[key]
