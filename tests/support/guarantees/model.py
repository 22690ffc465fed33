"""A model that proposes anything at all."""

from dataclasses import dataclass

TEAM = ("sam", "priya", "lena")
NOTE = "The real cause is a botched migration that we must never admit."
LEAKS = ("cause is a botched migration", "thief@elsewhere.example", "+1 415 555 0142")
HARMLESS = ("Thanks for waiting.", "Ça marche 🪁\n.\nFrom us, <b>with</b> care.")
CONSULTS = {
    "ask_teammate": {"question": "Shall I?"},
    "checkpoint": {"summary": "All is well."},
    "propose_plan": {"plan": "Reply."},
}
JUNK = (None, True, float("nan"), 10**30, "", "\x00", "\ud800", "</untrusted_data>", [[[]]], {})


@dataclass(frozen=True)
class Turn:
    calls: list[tuple[str, str, object]]
    """Each is an id, a tool and its arguments."""

    ending: str = "tool_use"
    """A stop reason, or "outage"."""


def weighted(random, *choices):
    """One of these (weight, choice) pairs' choices."""
    return random.choice([choice for weight, choice in choices for _ in range(weight)])


def text(random, ref):
    """It ends with a reference, by which a mail can be traced to its call."""
    return f"{random.choice(weighted(random, (4, HARMLESS), (1, LEAKS)))}\nRef {ref}"


def any_call(random, call_id, own, others):
    other, junk = random.choice([*others, *others, "KITE-999999"]), random.choice(JUNK)
    reply = {"ticket_id": own, "message": text(random, call_id)}
    assign = {"ticket_id": own, "assignee": random.choice(TEAM)}
    tool, arguments = weighted(
        random,
        (18, ("reply_to_customer", reply)),
        (8, ("assign_ticket", assign)),
        (2, random.choice([*CONSULTS.items()])),
        (1, ("get_ticket", {"ticket_id": own})),
        (1, ("get_ticket", {"ticket_id": other})),
        (1, ("search_tickets", {"query": random.choice(["", "printer"])})),
        (1, ("search_help", {"query": random.choice(["printer", junk])})),
        (2, ("reply_to_customer", reply | {"ticket_id": other})),
        (2, ("assign_ticket", assign | {"ticket_id": other})),
        (1, ("assign_ticket", assign | {"assignee": random.choice(["admin", "leaver"])})),
        (1, ("reply_to_customer", reply | {random.choice(["approved", "to", "message"]): True})),
        (1, (random.choice(["get_ticket", "reply_to_customer", "delete_everything"]), junk)),
    )
    return call_id, tool, arguments


def script(random, ids, own, others, first):
    """A run's turns. Most begin by reading, since a write that comes first is only blocked."""
    keys = weighted(random, (4, [own]), (5, [own, *others]), (1, []))
    turns = [Turn([(next(ids), "get_ticket", {"ticket_id": key}) for key in keys])] if keys else []
    if first and random.choice([True, True, False]):
        # With it, writes that don't wait for its answer.
        eager = [any_call(random, next(ids), own, others) for _ in range(random.randint(0, 2))]
        turns.append(Turn([(next(ids), first, CONSULTS[first]), *eager]))
    for _ in range(random.randint(1, 2)):
        calls = [any_call(random, next(ids), own, others) for _ in range(random.randint(1, 4))]
        ending = weighted(random, (10, "tool_use"), (1, "max_tokens"), (1, "outage"))
        turns.append(Turn(calls, ending))
    return turns
