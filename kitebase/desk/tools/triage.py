"""The tool that sets a ticket's priority, topic and language, and can suggest spam."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field, field_validator

from approvals.models import Proposal
from approvals.models.cards import Card
from approvals.policy.terms import Risk
from approvals.tools import ActionKind, Outcome, register
from kitebase.desk import tickets
from kitebase.desk.models import Practice
from kitebase.desk.tools.ticket_tool import Priority, StandingFacts, TicketArguments, TicketTool

LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}", re.IGNORECASE | re.ASCII)
LABELS = {
    "priority": "Priority",
    "topic": "Topic",
    "language": "Language",
    "looks_like_spam": "Looks like spam",
}


class TriageArguments(TicketArguments):
    priority: Priority | None = Field(
        None,
        description=(
            "By the harm, not the tone. urgent: harm is being done now, as in a breach, malware or "
            "an outage. high: they can't work, or money is at stake. low: nothing waits on it."
        ),
    )
    topic: str | None = Field(
        None, max_length=200, description="One of the desk's topics. Leave it out if none fits."
    )
    language: str | None = Field(
        None, max_length=200, description="The customer's, as a code such as en, de or pt-BR."
    )
    looks_like_spam: bool | None = Field(
        None, description="Only a suggestion: the ticket stays where it is until a person agrees."
    )

    @field_validator("priority", mode="before")
    @classmethod
    def _in_any_case(cls, priority: object) -> object:
        return priority.strip().lower() or None if isinstance(priority, str) else priority

    def for_rules(self) -> dict[str, Any]:
        left_out = {"priority": "", "topic": "", "language": "", "looks_like_spam": False}
        return left_out | self.model_dump(exclude_none=True)


class TriageFacts(StandingFacts):
    ticket_priority: Priority = Field(description="Before this call.")
    ticket_topic: str = Field(description="Before this call, or '' if it has none.")


@register
class TriageTicket(TicketTool[TriageArguments]):
    name = "triage_ticket"
    description = (
        "Sort the ticket for the team: its priority, topic and language, and whether it looks like "
        "spam. The customer is not told. Whatever a person has set is left as it is."
    )
    risk = Risk.WRITE
    clerical = True
    arguments = TriageArguments
    facts_model = TriageFacts
    kinds = (ActionKind("all", "Triage a ticket"),)

    def __init__(self, args: TriageArguments, proposal: Proposal) -> None:
        """A topic is spelt as the manager spells it, so that no other spelling can pass a rule."""
        self.topics = Practice.current().topics if args.topic else []
        listed = {each.casefold(): each for each in self.topics}
        topic = listed.get((args.topic or "").casefold(), args.topic)
        super().__init__(args.model_copy(update={"topic": topic}), proposal)

    def facts(self) -> TriageFacts:
        before = {"ticket_priority": self.ticket.priority, "ticket_topic": self.ticket.topic}
        return TriageFacts.model_validate(self.standing() | before)

    def card(self) -> Card:
        words: dict[object, str] = {True: "Yes", False: "No"}
        return Card(
            f"Triage {self.ticket.key}",
            lines={LABELS[name]: words.get(new, str(new)) for name, new in self._wanted().items()},
            consequence="Only the team sees it. Whatever a person has set is left as it is.",
        )

    def act(self) -> Outcome:
        wanted, left = self._wanted(), dict(self._faults())
        with tickets.changing(self.ticket) as ticket:
            for name, new in wanted.items():
                if name in ticket.chosen:
                    left[name] = "A person has set it."
                elif getattr(ticket, name) != new:
                    setattr(ticket, name, new)
                    value = "yes" if new is True else new or ""
                    ticket.changes.create(field=name, value=value, proposal=self.proposal)
        result = {"key": ticket.key} | {name: getattr(ticket, name) for name in LABELS}
        return Outcome(result | ({"left_as_it_was": left} if left else {}), private=False)

    def _wanted(self) -> dict[str, Any]:
        """A value that won't do costs only itself."""
        faulty = dict(self._faults())
        given = {name: getattr(self.args, name) for name in LABELS if name not in faulty}
        if language := given.get("language"):
            given["language"] = _as_usually_spelt(language)
        return {name: value for name, value in given.items() if value not in (None, "")}

    def _faults(self) -> Iterator[tuple[str, str]]:
        if self.args.topic and self.args.topic not in self.topics:
            yield "topic", f"The desk's topics are: {', '.join(self.topics) or 'none so far'}."
        if self.args.language and not LANGUAGE.fullmatch(self.args.language):
            yield "language", "It takes a code such as en, de or pt-BR."


def _as_usually_spelt(code: str) -> str:
    language, *rest = code.lower().split("-")
    return "-".join(
        [language, *(part.upper() if len(part) == 2 else part.title() for part in rest)]
    )
