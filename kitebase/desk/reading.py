"""What a run had been shown when it wrote a draft, and the sources that the draft has in that.

All of it is taken from what was stored as the run read it, so no later change moves a source.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.conf import settings

from approvals.models import Decision, Proposal
from approvals.models.proposals import Status
from approvals.plumbing import days
from approvals.plumbing.slow_work import outside_the_lock
from approvals.policy.document import Policy
from approvals.policy.sourcing.check import Reply, Sourcing, check_sources
from approvals.policy.sourcing.reading import Citation, Kind, Read, Reading, Standing
from kitebase.desk import attachments
from kitebase.desk.audience import QUICK_TO_CHECK
from kitebase.desk.models import Attachment, Message
from kitebase.desk.notices import news as notices
from kitebase.desk.teaching import playbook

MOST_READ = 500_000
"""Characters. Past this, a run's oldest results are no source."""
LEFT_OUT = re.compile(r"\[[\d,]+ more characters are left out\]")

Result = dict[str, Any]


def sourcing(reply: Reply, draft: Proposal, policy: Policy) -> Sourcing:
    reading = what_was_read(draft, policy)
    if len(reply.text) + reading.size <= QUICK_TO_CHECK:
        return check_sources(reply, reading)
    return outside_the_lock(check_sources, reply, reading)


def quotes_published_help(citations: Iterable[Citation]) -> bool:
    """One of the reply's sentences quotes a public article, or the playbook's public part."""
    return any(
        passage.kind in (Kind.ARTICLE, Kind.PLAYBOOK) and passage.standing is Standing.PUBLIC
        for citation in citations
        if citation.span
        for passage in citation.passages
    )


def what_was_read(draft: Proposal, policy: Policy) -> Reading:
    """The results of the draft's own turn came too late to be among it."""
    earlier = [c for c in draft.mandate.calls if not draft.batch_id or c.batch_id < draft.batch_id]
    done = [call for call in earlier if call.status == Status.DONE and call.result]
    files = [call.result for call in attachments.opened_in(done)]
    texts = [
        *_guidance(draft, policy),
        *_from_the_team(draft, earlier),
        *_attachments(files),
        *(read for call in reversed(done) for read in _result(call)),
    ]
    as_of = draft.mandate.as_of
    today = [as_of] if as_of else [draft.mandate.created_at, draft.created_at]
    given = [
        draft.mandate.scope.subject,
        settings.MAIL_SIGNATURE,
        *policy.outgoing.contacts,
        *(f"https://{host}" for host in (*policy.outgoing.domains, *policy.outgoing.link_hosts)),
        *(str(days.day_of(at)) for at in today),
        *(m["at"][:10] for c in done if c.tool == "get_ticket" for m in c.result["messages"]),
    ]
    unsearchable = [f"“{file['name']}”" for file in files if not file.get("text")]
    return Reading(list(_fitting(dict.fromkeys(texts))), "\n".join(given), unsearchable)


def _fitting(texts: Iterable[Read]) -> Iterator[Read]:
    room = MOST_READ
    for read in texts:
        if len(read.text) <= room:
            room -= len(read.text)
            yield read


def _guidance(draft: Proposal, policy: Policy) -> Iterator[Read]:
    mandate = draft.mandate
    for text in playbook.texts_told_to(mandate):
        public, private = playbook.as_told(text, mandate.mode, policy)
        yield Read("the playbook", public, Kind.PLAYBOOK)
        yield Read(playbook.PRIVATE_PART, private, Kind.PLAYBOOK, Standing.PRIVATE)
    for name, words in notices.as_told(mandate).items():
        yield Read(name, words, Kind.NOTICE)


def _from_the_team(draft: Proposal, earlier: list[Proposal]) -> Iterator[Read]:
    """A teammate may give a figure in a request, an answer, their feedback or an edit."""
    mandate = draft.mandate
    # An outside agent writes its own request.
    said = [] if mandate.from_mail or mandate.agent else [(mandate.asker, mandate.request)]
    if mandate.allowances > 1:
        further = mandate.follow_ups.filter(created_at__lte=draft.created_at)
        said += further.values_list("by__username", "request")
    if decided := [call for call in earlier if call.decided_at]:
        decisions = Decision.objects.filter(proposal__in=decided, undone_at=None)
        said += decisions.exclude(reason="").values_list("by__username", "reason")
    said += [("a reviewer", c.card.text) for c in decided if c.edits and c.status == Status.DONE]
    for who, words in said:
        yield Read(f"what {who} wrote to the agent", words, Kind.REQUEST, Standing.PRIVATE)


def _attachments(files: list[Result]) -> Iterator[Read]:
    texts = {file["id"]: file for file in files if file.get("text")}
    stored = Attachment.objects.filter(pk__in=texts, message__unconfirmed=False)
    for pk, shareable in stored.order_by("pk").values_list("pk", "message__shareable"):
        file = texts[pk]
        standing = _standing(file["came_with"], may_be_told=shareable)
        yield Read(f"the attachment “{file['name']}”", file["text"], Kind.ATTACHMENT, standing)


def _result(call: Proposal) -> Iterator[Read]:
    if reader := READERS.get(call.tool):
        yield from reader(call.result, call.mandate.scope.subject)
    elif call.tool != attachments.TOOL:
        yield Read(f"the result of {call.tool}", _plain(call.result), Kind.RESULT, Standing.PRIVATE)


def _articles(found: Result, _: str) -> Iterator[Read]:
    for each in found["articles"]:
        parts = (each["title"], LEFT_OUT.sub("…", each["body"]), each.get("url"))
        standing = Standing.PUBLIC if each["public"] else Standing.PRIVATE
        name, text = f"the article “{each['title']}”", "\n\n".join(filter(None, parts))
        yield Read(name, text, Kind.ARTICLE, standing, each.get("id"))


def _ticket(ticket: Result, own: str) -> Iterator[Read]:
    key = ticket["key"]
    where = "" if key == own else f" on {key}"
    for message in ticket["messages"]:
        kind, author = message["kind"], message["author"]
        # The agent can't vouch for a claim by first writing it in a note.
        if "unconfirmed" in message or (kind == Message.Kind.NOTE and author == "the agent"):
            continue
        name = f"{author}'s {'message' if kind == Message.Kind.CUSTOMER else kind}{where}"
        standing = _standing(kind, may_be_told=message.get("customer_may_be_told") == "yes")
        if where or message.get("delivery") == "failed":
            standing = Standing.PRIVATE
        yield Read(name, LEFT_OUT.sub("…", message["body"]), Kind.MESSAGE, standing)
    about = {name: ticket.get(name) for name in ("key", "subject", "customer_name", "company")}
    standing = Standing.PRIVATE if where else Standing.CUSTOMERS
    yield Read(f"the heading of {key}", _plain(about), Kind.MESSAGE, standing)


def _orders(found: Result, _: str) -> Iterator[Read]:
    for order in found["orders"]:
        yield Read(f"order {order['order_id']}", _plain(order), Kind.RESULT)


READERS: dict[str, Callable[[Result, str], Iterator[Read]]] = {
    "search_help": _articles,
    "get_ticket": _ticket,
    "get_orders": _orders,
}


def _standing(kind: str, *, may_be_told: bool) -> Standing:
    if kind == Message.Kind.CUSTOMER:
        return Standing.CUSTOMERS
    return Standing.PUBLIC if kind == Message.Kind.REPLY or may_be_told else Standing.PRIVATE


def _plain(value: object) -> str:
    """JSON, as a person would read it out."""
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_plain(each)}" for name, each in value.items())
    if isinstance(value, list):
        return "\n".join(map(_plain, value))
    return "" if value is None else str(value)
