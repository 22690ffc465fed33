"""A linked ticket as a manager is shown it: who would get its all-clear, or what became of that."""

import re
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Left
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property

from approvals.models.proposals import Status
from kitebase.desk.models import Message, NoticeLink, Ticket
from kitebase.desk.recipients import Recipients, recipients
from kitebase.desk.tools.doubts import of_the_sender
from kitebase.desk.waiting import ASKS_FOR_AN_ANSWER

State = NoticeLink.State
EXCERPT = 300
NO_NAME = "there"
FAMILY_FIRST = re.compile(r"^\S+, *")
TITLE = re.compile(
    r"^(?:(?:mrs?|ms|miss|dr|prof|herr|frau|mme|sra?)\.? +)+(?:\S+$)?", re.IGNORECASE
)
"""With a word that follows it alone, which is a family name."""
GIVEN_NAME = re.compile(r"[^\W\d_]{2,30}([-'’][^\W\d_]{1,30})?")
FATES: dict[str, tuple[str, str]] = {
    Status.DONE: ("Sent", "sent"),
    Status.APPROVED: ("On its way", "queued"),
    Status.PENDING: ("Waits for approval", "waiting"),
    Status.BLOCKED: ("Blocked", "blocked"),
    Status.UNKNOWN: ("May have gone", "unknown"),
}


@dataclass(frozen=True)
class Fate:
    label: str
    look: str = ""
    why: str = ""


@dataclass(frozen=True)
class Row:
    link: NoticeLink
    asked: int
    """How many messages on the ticket have asked for an answer."""
    last_asked: int
    last_words: str
    last_reply: int

    @property
    def ticket(self) -> Ticket:
        return self.link.ticket

    @cached_property
    def getting(self) -> Recipients:
        return recipients(self.ticket)

    @property
    def name(self) -> str:
        """A sender chooses their own name, so only a plain word of it is repeated to them."""
        name = TITLE.sub("", FAMILY_FIRST.sub("", self.ticket.customer_name))
        # In “van Dijk, Ann” and “Ann Oak, PhD” there is no telling which word it is.
        given = [] if "," in name else name.split()
        return given[0] if given and GIVEN_NAME.fullmatch(given[0]) else NO_NAME

    @property
    def has_written(self) -> bool:
        return self.last_asked > self.link.linked_after

    @property
    def doubt(self) -> str:
        """Why it needs a look of its own."""
        if self.has_written:
            return "They have written since the ticket was linked."
        return " ".join(of_the_sender(self.ticket))

    @property
    def digest(self) -> str:
        """Of all that a person goes by when they tick it."""
        ticket = self.ticket
        conversation = (self.asked, self.last_asked, self.last_reply, ticket.needs_reply)
        shown = (ticket.pk, self.getting, self.name, [*of_the_sender(ticket)], conversation)
        return salted_hmac(__name__, repr(shown), algorithm="sha256").hexdigest()

    @property
    def tick(self) -> str:
        return f"{self.link.pk}:{self.digest}"

    @property
    def fate(self) -> Fate:
        link, call = self.link, self.link.proposal
        if call:
            label, look = FATES.get(call.status, ("Not sent", "failed"))
            return Fate(label, look, "" if look in ("sent", "queued") else call.reason)
        if link.state == State.QUEUED:
            return Fate("On its way", "queued")
        if link.state == State.LEFT_OUT:
            return Fate("Left out")
        if self.ticket.spam or self.ticket.customer is None:
            return Fate(
                "Gets none", why="It is spam." if self.ticket.spam else "It has no customer."
            )
        unanswered = "They have had no answer yet." if self.ticket.needs_reply else ""
        why = self.doubt or link.hindrance or unanswered
        return Fate("Set apart", "flag", why) if why else Fate("Not sent yet")


def rows(links: QuerySet[NoticeLink]) -> list[Row]:
    """In one query, however many they are."""
    messages = Message.objects.filter(ticket=OuterRef("ticket")).order_by("-pk")
    asking = messages.filter(ASKS_FOR_AN_ANSWER)
    counted = asking.order_by().values("ticket").annotate(count=Count("pk"))
    found: QuerySet[Any] = links.select_related("ticket__customer", "proposal").annotate(
        asked=Subquery(counted.values("count")),
        last_asked=Subquery(asking.values("pk")[:1]),
        last_words=Subquery(asking.values(start=Left("body", EXCERPT + 1))[:1]),
        last_reply=Subquery(messages.filter(kind=Message.Kind.REPLY).values("pk")[:1]),
    )
    return [
        Row(one, one.asked or 0, one.last_asked or 0, one.last_words or "", one.last_reply or 0)
        for one in found
    ]
