"""An @name in a teammate's note calls that colleague to the ticket."""

import re

from django.db.models import QuerySet

from approvals.models import User
from approvals.plumbing import pushes
from kitebase.desk.models import Mention, Message, Ticket

NAME = re.compile(r"(?<![\w.+@-])@([\w.@+-]*\w)")


def note(message: Message) -> None:
    if names := {name.lower() for name in NAME.findall(message.body)}:
        others = User.objects.filter(is_active=True).exclude(pk=message.author_id or 0)
        named = [user for user in others if user.username.lower() in names]
        Mention.objects.bulk_create(Mention(note=message, user=user) for user in named)


def of(user: User) -> QuerySet[Mention]:
    return Mention.objects.filter(user=user)


def have_been_read(ticket: Ticket, user: User) -> None:
    # Read first, since most visits find none, and on SQLite a write waits for every other.
    if (theirs := of(user).filter(note__ticket=ticket)).exists():
        theirs.delete()
        pushes.refresh_pages(pushes.Topic.TICKETS)
