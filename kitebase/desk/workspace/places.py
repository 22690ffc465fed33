"""Where in the workspace someone is: which list, in which order, and what comes next in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse
from django.utils.functional import cached_property

from approvals.gate import review_queue
from approvals.gate.review_queue import Listing
from approvals.models import Proposal
from approvals.models.proposals import Status
from approvals.plumbing.text import clean
from approvals.views.forms import FilterForm
from approvals.views.paging import PAGE_SIZE, page_of
from approvals.views.requests import SignedInRequest
from kitebase.desk import folders
from kitebase.desk.folders import Folder
from kitebase.desk.models import Ticket
from kitebase.desk.tools.reply import ReplyToCustomer
from kitebase.desk.workspace import seats

REVIEW = "review"
MOST_CARDS = 5_000
LOOKED_AHEAD = 500
CARRIED = ("q", "status", "show", "tool", "risk", "customer", "page")
COLUMNS = ("priority", "waiting_since")
LIGHT = Ticket.objects.only(*Ticket.KEY_COLUMNS, *COLUMNS)


@dataclass(frozen=True)
class Entry:
    """A ticket in a list. In To review it stands for its first card, and its ticket may be gone."""

    key: str
    ticket_id: int | None
    is_urgent: bool = False
    card_id: int | None = None

    @property
    def path(self) -> str:
        return (
            reverse("card", args=[self.card_id])
            if self.card_id
            else reverse("ticket", args=[self.key])
        )


@dataclass(frozen=True)
class Place:
    request: SignedInRequest
    view: str

    @classmethod
    def of(cls, request: SignedInRequest, default: str) -> "Place":
        """A view that is not on offer is ignored, so that an old link still opens."""
        view = request.GET.get("view", Folder.MINE if request.GET.get("mine") else "")
        return cls(request, view if view in (REVIEW, *Folder.values) else default)

    @property
    def is_review(self) -> bool:
        return self.view == REVIEW

    @property
    def is_a_queue(self) -> bool:
        """Its tickets are there to be dealt with, each by one person."""
        return self.view == Folder.NEEDS_REPLY or (self.is_review and self.cards.show != "decided")

    @property
    def label(self) -> str:
        return (
            "To review" if self.is_review else "Search" if self.search else Folder(self.view).label
        )

    @property
    def search(self) -> str:
        return "" if self.is_review else clean(self.request.GET.get("q", "")).strip()

    @cached_property
    def filters(self) -> FilterForm:
        return FilterForm(self.request.GET, label_suffix="")

    @cached_property
    def cards(self) -> Listing:
        return self.filters.listing(self.request.user)

    @cached_property
    def query(self) -> str:
        """What each link and form of the page carries, to stay in this list."""
        given = {name: value for name in CARRIED if (value := self.request.GET.get(name))}
        return urlencode({"view": self.view} | given)

    @property
    def parameters(self) -> QueryDict:
        return QueryDict(self.query)

    @property
    def path(self) -> str:
        return reverse("review" if self.is_review else "tickets")

    def url_of(self, entry: Entry | None) -> str:
        return f"{entry.path if entry else self.path}?{self.query}"

    def page(self) -> tuple[Page[object], list[Entry]]:
        if self.is_review:
            number = self.request.GET.get("page")
            page = Paginator[Any](self._of_cards(), PAGE_SIZE).get_page(number)
            return page, list(page)
        page = page_of(self.request, self._tickets())
        return page, list(map(_entry, page))

    def entries(self) -> list[Entry]:
        if self.is_review:
            return self._of_cards()
        return list(map(_entry, self._tickets()[:LOOKED_AHEAD]))

    def after(self, key: str, order: Sequence[Entry]) -> Entry | None:
        """What to open once that ticket is dealt with. `order` is the list as it was before."""
        keys = [entry.key for entry in order]
        passed = set(keys[: keys.index(key)] if key in keys else ())
        others = [entry for entry in self.entries() if entry.key != key]
        others.sort(
            key=lambda entry: entry.key in passed and not (entry.is_urgent and self.is_a_queue)
        )
        return self.first_free(others)

    def beside(self, key: str, *, forwards: bool) -> Entry | None:
        entries = self.entries()[:: 1 if forwards else -1]
        keys = [entry.key for entry in entries]
        return self.first_free(entries[keys.index(key) + 1 :] if key in keys else entries)

    def first_free(self, entries: Sequence[Entry]) -> Entry | None:
        """In a queue, it takes the seat of the one that it gives."""
        user = self.request.user
        if not self.is_a_queue or user.is_auditor:
            return next(iter(entries), None)
        taken = seats.of_others(user) if entries else set()
        free = (each for each in entries if each.key not in taken and seats.take(each.key, user))
        # A colleague may have dealt with it, and left its seat, since the list was read.
        return next(filter(_still_waits, free), None)

    def _tickets(self) -> QuerySet[Ticket]:
        tickets = folders.tickets_in(Folder(self.view), self.request.user, self.search)
        status = self.request.GET.get("status")
        tickets = tickets.only(*Ticket.KEY_COLUMNS, *COLUMNS)
        return tickets.filter(status=status) if status in Ticket.Status.values else tickets

    def _of_cards(self) -> list[Entry]:
        cards = self.cards.cards().values_list("pk", "mandate__subject", "created_at")
        waiting = list(cards[: MOST_CARDS if self.is_a_queue else LOOKED_AHEAD])
        tickets = LIGHT.by_any_key({key for _, key, _ in waiting})
        ranked = list(_ranked(waiting, tickets))
        if not self.is_a_queue:
            return [entry for _, entry in ranked]
        first: dict[str, tuple[datetime, Entry]] = {}
        for since, entry in ranked:
            first.setdefault(entry.key, (since, entry))
        return [entry for _, entry in sorted(first.values(), key=_order)]


def _order(ranked: tuple[datetime, Entry]) -> tuple[bool, bool, datetime]:
    """No customer waits for a card that has no ticket, such as a lesson."""
    since, entry = ranked
    return not entry.is_urgent, entry.ticket_id is None, since


def _ranked(
    cards: Sequence[tuple[int, str, datetime]], tickets: dict[str, Ticket]
) -> Iterator[tuple[datetime, Entry]]:
    for pk, key, proposed_at in cards:
        ticket = tickets.get(key)
        entry = replace(_entry(ticket), card_id=pk) if ticket else Entry(key, None, card_id=pk)
        yield (ticket and ticket.waiting_since) or proposed_at, entry


def _still_waits(entry: Entry) -> bool:
    if entry.card_id:
        return review_queue.waiting().filter(pk=entry.card_id).exists()
    owed = Ticket.objects.filter(folders.REAL, folders.OWED, pk=entry.ticket_id or 0)
    replies = Proposal.objects.filter(mandate__subject=entry.key, tool=ReplyToCustomer.name)
    return owed.exists() and not replies.filter(status=Status.APPROVED).exists()


def _entry(ticket: Ticket) -> Entry:
    return Entry(ticket.key, ticket.pk, ticket.priority == Ticket.Priority.URGENT)
