"""What each server last said of its tools, and what has been accepted of that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime

from django.db import transaction

from agent.mcp.definitions import Offer, gate_name
from agent.mcp.exchange import Exchange
from agent.models import Server, ServerTool
from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.sweep import look_again
from approvals.models import Proposal, User
from approvals.models.active_policy import current_policy
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.plumbing.text import clean
from approvals.policy.outgoing.masks import mask

MAX_NAME = 64
GONE = "Its server doesn't offer it."


def record(name: str, exchange: Exchange, *, at: datetime) -> None:
    """`at` is when the exchange began, so that a slow one can't undo what a later one saw."""
    offered = list(_offered(name, exchange.offers or []))
    with transaction.atomic():
        server, _ = Server.objects.select_for_update(no_key=True).get_or_create(name=name)
        if server.tried_at and server.tried_at > at:
            return
        server.tried_at, server.retired = at, False
        server.trouble = "" if exchange.offers is not None else exchange.trouble
        server.printed = mask(clean(exchange.printed)) if server.trouble else ""
        if exchange.offers is not None:
            server.listed_at = at
            _take_in(server, offered)
        server.save()
        pushes.refresh_pages(pushes.Topic.SERVERS)


@transaction.atomic
def accept(tool: ServerTool, *, by: User, digest: str) -> None:
    """`digest` names the definition that the admin was shown."""
    if not by.is_admin:
        raise NoAuthority("Only an admin can accept a change to a tool.")
    server = Server.objects.select_for_update(no_key=True).get(pk=tool.server_id)
    fresh = server.tools.filter(pk=tool.pk).first()
    if fresh is None or fresh.offered is None or fresh.offered.digest != digest:
        raise Conflict(f"{tool} has changed again. Read the differences before you accept them.")
    if fresh.has_changed:
        fresh.accepted = fresh.seen
        fresh.save(update_fields=["accepted"])
        audit.record(AuditAction.TOOL_ACCEPTED, None, by=by, detail=f"{tool} {digest[:16]}")
        pushes.refresh_pages(pushes.Topic.SERVERS)


@transaction.atomic
def retire(server: Server) -> None:
    """Its rows stay, so that naming it again can't pass a changed tool off as a new one."""
    Server.objects.filter(pk=server.pk).update(retired=True, asked_at=None)
    look_again(Proposal.objects.filter(tool__in=server.tools.values("name")))
    pushes.refresh_pages(pushes.Topic.SERVERS)


def _offered(server: str, offers: Sequence[Offer]) -> Iterator[ServerTool]:
    from agent.mcp.validation import fault_in

    names = [gate_name(server, offer.definition.name)[:200] for offer in offers]
    counts = Counter(names)
    for name, offer in dict(zip(names, offers, strict=True)).items():
        if counts[name] > 1:
            fault = "Its server has two tools of this name."
        elif len(name) > MAX_NAME:
            fault = f"Its name is over {MAX_NAME} characters."
        else:
            fault = fault_in(offer.definition)
        seen = None if fault else asdict(offer.definition)
        yield ServerTool(name=name, seen=seen, fault=fault, hints=offer.hints)


def _take_in(server: Server, offered: Sequence[ServerTool]) -> None:
    classified = {
        name[:200]
        for name, terms in current_policy().tools.items()
        if terms.risk and name.startswith(f"{server}__")
    }
    known = {tool.name: tool for tool in server.tools.all()}
    now = {name: ServerTool(name=name, fault=GONE) for name in classified}
    now |= {tool.name: tool for tool in offered}
    server.tools.filter(name__in=known.keys() - now.keys()).delete()
    for name, tool in now.items():
        old = known.get(name)
        if old and (old.offered, old.fault, old.hints) == (tool.offered, tool.fault, tool.hints):
            continue
        # To classify a tool is to accept it as it stands. From then on, a change needs an admin.
        pinned = old if name in classified else None
        tool.accepted = pinned.accepted if pinned else tool.seen
        tool.pk, tool.server = old.pk if old else None, server
        tool.save()
        if pinned and pinned.offered != tool.offered:
            digest = tool.offered.digest[:16] if tool.offered else "unusable"
            audit.record(AuditAction.TOOL_CHANGED, None, detail=f"{name} {digest}")
            look_again(Proposal.objects.filter(tool=name))
