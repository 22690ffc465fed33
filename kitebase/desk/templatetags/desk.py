"""Template filters and tags for the desk's pages."""

from collections.abc import Mapping

from django import template
from django.urls import reverse
from django.utils.html import format_html

from kitebase.desk import corrections, markdown
from kitebase.desk.folders import Folder
from kitebase.desk.help.inserts import is_a_saved_answer
from kitebase.desk.models import Message, Ticket
from kitebase.desk.recipients import recipients
from kitebase.desk.translation.store import Rendering

register = template.Library()
register.filter(corrections.may_be_a_persons)
register.filter("markdown", markdown.as_html)
register.filter("unmarked", markdown.as_text)
register.filter(is_a_saved_answer)


@register.filter
def part_on(message: Message, ticket: Ticket) -> str:
    """What its writer is to the ticket."""
    if message.writer is None:
        return "Not named"
    if message.writer == ticket.customer:
        return "Customer"
    return "In copy" if message.writer.email in recipients(ticket) else "Someone new"


@register.filter
def with_labels(counts: Mapping[str, int]) -> list[tuple[str, str, int]]:
    """Mentions are a view only while there are some."""
    views = [(view, str(label), counts.get(view, 0)) for view, label in Folder.choices]
    return [each for each in views if each[2] or each[0] != Folder.MENTIONS]


@register.simple_tag(takes_context=True)
def link_to(context: template.Context, route: str, *also: str) -> str:
    """The attributes of a link to a part of the desk, which may have further paths."""
    path = reverse(route)
    is_here = context["request"].path.startswith((path, *also))
    return format_html('href="{}" aria-current="page"' if is_here else 'href="{}"', path)


@register.filter
def of_text(translations: Mapping[str, Rendering], text: str) -> Rendering | None:
    return translations.get(text)
