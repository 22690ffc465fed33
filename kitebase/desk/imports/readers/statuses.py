"""The words that helpdesks have for a ticket's status, and what each means here."""

from collections.abc import Sequence

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.readers.layout import SKIP, key_of
from kitebase.desk.models import Ticket

MEANINGS = dict(Ticket.Status.choices) | {SKIP: "Left out"}
# The numbers are Freshdesk's.
WORDS = {
    Ticket.Status.OPEN: (
        "open, new, active, reopened, in progress, assigned, unresolved, to do, escalated, "
        "waiting for support, 2, offen, neu, ouvert, nouveau, abierto, nuevo, aberto, aperto"
    ),
    Ticket.Status.PENDING: (
        "pending, hold, on hold, waiting, pending customer response, waiting on customer, "
        "waiting for customer, awaiting reply, waiting on third party, snoozed, pending reminder, "
        "3, wartend, en attente, pendiente, pendente, in attesa"
    ),
    Ticket.Status.SOLVED: (
        "solved, resolved, done, completed, complete, finished, fixed, 4, gelöst, erledigt, "
        "résolu, resuelto, resolvido, risolto, opgelost"
    ),
    Ticket.Status.CLOSED: (
        "closed, archived, cancelled, canceled, closed successful, closed unsuccessful, merged, "
        "duplicate, won't do, won't fix, rejected, declined, 5, geschlossen, fermé, clos, "
        "cerrado, fechado, chiuso, gesloten"
    ),
    # Some were deleted for privacy.
    SKIP: "deleted, spam",
}


def meanings(named: Sequence[tuple[str, str]] = ()) -> dict[str, str]:
    usual = [(word, meaning) for meaning, words in WORDS.items() for word in words.split(",")]
    return {key_of(word): str(meaning) for word, meaning in [*usual, *named]}


def read_meaning(text: str) -> tuple[str, str]:
    """The word and the status in “Parked=pending”."""
    word, _, meaning = map(str.strip, text.rpartition("="))
    if meaning.lower() not in MEANINGS or not word:
        names = ", ".join(MEANINGS)
        raise Invalid(f"“{text:.60}” is not WORD=STATUS, where STATUS is one of {names}.")
    return word, meaning.lower()
