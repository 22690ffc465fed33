"""Holds a lesson to the rule that nothing of one customer's reaches the runs of others."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from django.db.models import Q

from approvals.policy.document import Policy
from approvals.policy.outgoing.links import find_links
from approvals.policy.outgoing.masks import own_contacts
from approvals.policy.outgoing.text import Text
from approvals.policy.outgoing.words import weight
from approvals.policy.terms import Finding, Severity
from kitebase.desk.audience import check_reply
from kitebase.desk.models import Customer, FormerKey, Message, Order, Ticket
from kitebase.desk.scopes import no_ones_scope
from kitebase.desk.teaching import details

NOT_A_LESSONS_FAULT = ("promise", "echo")
ASKS = "?？؟"
STOPS = rf".!。\n{ASKS}"
QUESTION = re.compile(rf"(?<![^{STOPS}])[^{STOPS}]++[{ASKS}]")
ANSWERING_WORDS = 8
"""How many of a question's words in a row its answer may need."""


@dataclass(frozen=True)
class Origin:
    """The tickets that a lesson is drawn from."""

    tickets: Sequence[Ticket]
    messages: Sequence[Message]
    people: Sequence[Customer]

    @classmethod
    def of(cls, tickets: Collection[Ticket]) -> "Origin":
        said = list(Message.objects.filter(ticket__in=tickets).select_related("ticket"))
        ids = {each.customer_id for each in tickets} | {each.writer_id for each in said}
        copied = Q(email__in=[address for each in tickets for address in each.participants])
        people = Customer.objects.filter(Q(pk__in=ids) | copied).select_related("company")
        return cls(list(tickets), said, list(people))

    def findings(
        self, text: str, policy: Policy, *, known: Sequence[str], private: Mapping[str, str]
    ) -> list[Finding]:
        """What is `known` may be repeated, but for people's details. What is `private` may not."""
        lesson, replies = Text(text), self._written(Message.Kind.REPLY)
        audience = replace(
            own_contacts(no_ones_scope(), policy, known),
            private={**self._statements(), **private},
            public=[f"https://{link.host}/" for each in replies for link in find_links(each)],
        )
        found = list(self._details_in(lesson, [*known, *(each.original for each in replies)]))
        found += _apart_from(found, check_reply(text, audience))
        # Apart from the rest, so that sharing a question's words excuses no other copy.
        questions = self._questions()
        echoes = check_reply(text, replace(audience, private=questions)) if questions else ()
        of_questions = (_as_an_answer(each, lesson, questions) for each in echoes if each.source)
        return found + _apart_from(found, of_questions)

    def _written(self, kind: Message.Kind) -> list[Text]:
        return [Text(each.body) for each in self.messages if each.kind == kind]

    def _statements(self) -> dict[str, str]:
        """All but the team's replies and the customers' questions, by the name of its source."""
        return {
            _name(each): QUESTION.sub("\n", each.body) if _is_a_customers(each) else each.body
            for each in self.messages
            if each.kind != Message.Kind.REPLY
        }

    def _questions(self) -> dict[str, str]:
        asked = ((m, QUESTION.findall(m.body)) for m in self.messages if _is_a_customers(m))
        return {_name(message): "\n".join(found) for message, found in asked if found}

    def _details_in(self, lesson: Text, teams_own: Sequence[str]) -> Iterator[Finding]:
        """The first of each kind."""
        for gives, patterns in self._details().items():
            longest_first = sorted(set(patterns), key=lambda each: (-len(each), each))
            for found in re.finditer("|".join(longest_first) or "(?!)", lesson.folded):
                span = lesson.span(found.span())
                if not _is_a_plain_word(words := lesson.original[slice(*span)], teams_own):
                    yield Finding("customer", Severity.BLOCK, f"{gives}: “{words}”.", span)
                    break

    def _details(self) -> dict[str, Iterable[str]]:
        said = [Text(each.body) for each in self.messages]
        said += [Text(each.subject) for each in self.tickets]
        # A mail may come with no name, or with another than its writer goes by.
        names = chain(
            (each.name for each in self.people),
            *map(details.greeted_in, self._written(Message.Kind.REPLY)),
            *map(details.signed_in, self._written(Message.Kind.CUSTOMER)),
        )
        companies = (str(each.company or "") for each in self.people)
        numbers = chain(self._keys(), *map(details.references_in, said))
        return {
            "It names a customer": details.names(names),
            "It names the customer's company": details.companies(companies),
            "It gives the customer's address": chain(*map(details.addresses, said)),
            "It gives the number of an order, a ticket or the like": details.numbers(numbers),
        }

    def _keys(self) -> Iterator[str]:
        yield from Order.objects.filter(customer__in=self.people).values_list("key", flat=True)
        merged = FormerKey.objects.filter(ticket__in=self.tickets)
        keyed: list[Ticket | FormerKey] = [*self.tickets, *merged]
        for each in keyed:
            yield from (str(each), str(each.pk), each.old_id)


def _name(message: Message) -> str:
    return f"{message} on {message.ticket}"


def _is_a_customers(message: Message) -> bool:
    return message.kind == Message.Kind.CUSTOMER


def _apart_from(found: Sequence[Finding], more: Iterable[Finding]) -> list[Finding]:
    """Words that have a finding already need no flag as well."""
    taken = {at for each in found if each.span for at in range(*each.span)}
    return [
        each
        for each in more
        if each.kind not in NOT_A_LESSONS_FAULT
        if each.severity is Severity.BLOCK or taken.isdisjoint(range(*each.span or (0, 0)))
    ]


def _as_an_answer(echo: Finding, lesson: Text, questions: Mapping[str, str]) -> Finding:
    """An answer shares a few words with its question, and is still no copy of it."""
    start, end = echo.span or (0, 0)
    shared = Text(lesson.original[start:end]).words
    is_the_question = lesson.original.startswith(tuple(ASKS), end) or any(
        Text(asked).words == shared for asked in questions[echo.source].splitlines()
    )
    if is_the_question or sum(map(weight, shared)) > ANSWERING_WORDS:
        return echo
    return replace(echo, severity=Severity.FLAG)


def _is_a_plain_word(words: str, teams_own: Sequence[str]) -> bool:
    """As “mark” is on a ticket of Mark's, if the team writes it so in mid-sentence."""
    if not (words.isalpha() and words.islower()):
        return False
    is_everyday = words.removesuffix("s") in details.NAMES_TOO
    return is_everyday or any(f" {words} " in each for each in teams_own)
