"""Holds a lesson to the rule that nothing of one customer's reaches the runs of others."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models import Q

from approvals.policy.document import Policy
from approvals.policy.outgoing.links import find_links
from approvals.policy.outgoing.masks import own_contacts
from approvals.policy.outgoing.text import UNSPACED, Text
from approvals.policy.outgoing.words import EVERYDAY_WORDS, FUNCTION_WORDS, set_of
from approvals.policy.scope import Scope
from approvals.policy.terms import Finding, Severity
from kitebase.desk.audience import check_reply
from kitebase.desk.mail.addresses import own_address
from kitebase.desk.models import Customer, FormerKey, Message, Order, Ticket

NOT_A_LESSONS_FAULT = ("promise", "echo")
COMMON_WORDS = (
    FUNCTION_WORDS
    | EVERYDAY_WORDS
    | set_of("admin accounts billing contact help info office sales support team mr mrs ms dr")
)
# These are for folded text.
GREETED = re.compile(
    r"\A\s*(?:hi|hello|hey|dear|hallo|liebe|lieber|hola|bonjour) (.{1,40}?)[,!:\n]"
)
SIGNED = re.compile(
    r"(?:thanks|regards|cheers|best|grusse|saludos|cordialement),\s+([\w' ]{2,30})\s*\Z"
)
REFERENCE = re.compile(
    r"(?:#|\b(?:order|ticket|invoice|case|booking|customer|account|ref|reference|tracking|bestell"
    r"|rechnung|pedido|commande)\w*+(?: (?:no|nr|number|id|is))*+[ .:#]*+)"
    r"((?=[\w/-]*\d\d)[\w/-]{3,}+)|\b(\d{6,}+)\b"
)
STREET = re.compile(
    r"\b\d+[a-z]?,? (?:[\w'-]+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|drive|way|close|square)\b"
    r"|\b[\w-]+ ?(?:strasse|str\.|weg|platz|gasse|allee|laan|straat|gatan) \d+"
    r"|\b(?:rue|boulevard|chemin|calle|avenida|plaza|rua)(?: (?:de|du|des|la|del))* [\w'-]+"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b"
)
GIVES = {
    "name": "It names a customer",
    "company": "It names the customer's company",
    "street": "It gives the customer's address",
    "number": "It gives the number of an order, a ticket or the like",
}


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
        replies = [Text(m.body) for m in self.messages if m.kind == Message.Kind.REPLY]
        theirs = {f"{m} on {m.ticket}": m.body for m in self.messages if m.kind != m.Kind.REPLY}
        audience = replace(
            own_contacts(Scope("", "", (), contacts=(own_address(),)), policy, known),
            private={**theirs, **private},
            public=[f"https://{link.host}/" for each in replies for link in find_links(each)],
        )
        details = list(self._details_in(Text(text)))
        taken = {at for each in details if each.span for at in range(*each.span)}
        return details + [
            each
            for each in check_reply(text, audience)
            if each.kind not in NOT_A_LESSONS_FAULT
            if each.severity is Severity.BLOCK or taken.isdisjoint(range(*each.span or (0, 0)))
        ]

    def _details_in(self, lesson: Text) -> Iterator[Finding]:
        said = [Text(each.body).folded for each in self.messages]
        said += [Text(each.subject).folded for each in self.tickets]
        details = {
            "name": self._names(said),
            "company": _with_first_words(str(each.company or "") for each in self.people),
            "street": {found for each in said for found in STREET.findall(each)},
            "number": self._numbers(said),
        }
        for kind, spellings in details.items():
            if found := _pattern(spellings).search(lesson.folded):
                span = lesson.span(found.span())
                message = f"{GIVES[kind]}: “{lesson.original[slice(*span)]}”."
                yield Finding("customer", Severity.BLOCK, message, span)

    def _names(self, said: Sequence[str]) -> set[str]:
        """With those that the messages greet or sign by, since a mail may come with none."""
        whole = {Text(each.name).folded for each in self.people}
        for message, text in zip(self.messages, said, strict=False):
            naming = {Message.Kind.REPLY: GREETED, Message.Kind.CUSTOMER: SIGNED}
            if message.kind in naming:
                whole.update(naming[Message.Kind(message.kind)].findall(text))
        parts = {part for name in whole for part in re.findall(r"[^\W\d_]{2,}", name)}
        return parts - COMMON_WORDS | {name for name in whole if " " in name.strip()}

    def _numbers(self, said: Sequence[str]) -> set[str]:
        merged = FormerKey.objects.filter(ticket__in=self.tickets)
        orders = Order.objects.filter(customer__in=self.people).values_list("key", flat=True)
        keyed: list[Ticket | FormerKey] = [*self.tickets, *merged]
        found = {Text(key).folded for key in [*orders, *(each.old_id for each in keyed)]}
        found |= {"".join(groups) for each in said for groups in REFERENCE.findall(each)}
        found |= {digits for key in found for digits in re.findall(r"\d{4,}", key)}
        # Alone, a short number may as well be an amount.
        labels = ("#", "ticket ", "order ")
        short = {key for key in found if re.fullmatch(r"\d{1,3}", key)}
        short |= {str(each.pk) for each in keyed}
        found |= {str(each).lower() for each in keyed} | {a + b for a in labels for b in short}
        return {key for key in found if not re.fullmatch(r"\d{1,3}|20[1-4]\d", key)}


def _with_first_words(names: Iterable[str]) -> set[str]:
    whole = {Text(name).folded for name in names if name}
    return (whole | {name.split()[0] for name in whole}) - COMMON_WORDS


def _pattern(spellings: Iterable[str]) -> re.Pattern[str]:
    """Any of them, as whole words, however their parts are joined."""
    parts = (re.findall(r"#|[^\W\d_]+|\d+", each) for each in sorted(spellings, key=len)[::-1])
    choices = "|".join(r"[\W_]{0,3}".join(map(re.escape, each)) for each in parts if each)
    letter = rf"[^\W_{UNSPACED}]"
    return re.compile(rf"(?<!{letter})(?:{choices or '(?!)'})(?!{letter})")
