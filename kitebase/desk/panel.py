"""Tickets, as the gate and its pages know them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache, partial
from operator import attrgetter

from django.db.models import F, Q, Subquery, Window
from django.db.models.functions import Lag
from django.urls import reverse
from django.utils.text import Truncator, get_text_list

from agent import budgets
from agent.models import STAND_IN, Run
from approvals.models import Mandate, Proposal, User
from approvals.models.active_policy import current_policy
from approvals.policy.bounds import Catches
from approvals.policy.document import Policy
from approvals.policy.outgoing.audience import Audience
from approvals.policy.scope import Scope
from approvals.policy.terms import Finding
from approvals.tools import Outcome, declared
from approvals.tools.subjects import Milestone, Panel, register_subjects
from kitebase.desk import attachments, fields, past, tickets
from kitebase.desk.audience import audience_for, check_reply
from kitebase.desk.exercises import figures
from kitebase.desk.models import (
    Article,
    Customer,
    PlaybookVersion,
    Ticket,
    numbers_in,
    ticket_led_to_by,
)
from kitebase.desk.notices.news import for_run
from kitebase.desk.recipients import recipients
from kitebase.desk.refunds import recent_orders
from kitebase.desk.scopes import (
    ALONE,
    COMPANY,
    customer_email,
    customers_in,
    names_of,
    reach_of,
    readable_tickets,
    reads_alone,
    sources_of,
    ticket_to_read,
)
from kitebase.desk.teaching.panel import panel_of
from kitebase.desk.tools import basis

UNREAD_FILES = "The agent did not read the attachments on this ticket."
MOST_FILES_NAMED = 3
MOST_CUSTOMERS = 500


class Tickets:
    def panel(self, mandate: Mandate) -> Panel | None:
        ticket = ticket_led_to_by(mandate.scope.subject)
        if ticket is None:
            return panel_of(mandate)
        ticket = past.as_seen_by(mandate.scope, ticket)
        run = Run.objects.filter(pk=mandate.pk).defer("system", "tools").first()
        others = readable_tickets(mandate.scope).exclude(pk=ticket.pk)
        files = attachments.readings(mandate, ticket) if run or mandate.agent else []
        context = {
            "mandate": mandate,
            "ticket": ticket,
            "conversation": cache(ticket.conversation),
            "other_tickets": others.count,
            "tickets_read": others.filter(pk__in=sources_of(mandate, "ticket")),
            "articles": Article.objects.filter(pk__in=sources_of(mandate, "article")),
            "files": files,
            "orders": cache(partial(recent_orders, ticket.customer)),
            "run": run,
            "servers": sorted(
                {
                    tool.partition("__")[0]
                    for tool in mandate.scope.tools
                    if tool not in declared() and "__" in tool
                }
            ),
            "uses": budgets.uses(run, current_policy().budget) if run else [],
            "reads": cache(partial(_whose_data, mandate.scope)),
        }
        notices = [STAND_IN] if run and run.is_offline else []
        if mandate.agent:
            notices.append(f"{mandate.agent} runs elsewhere, and may have read more than is shown.")
        notice = " ".join([*notices, *_of_the_files(files)])
        templates = "desk/panel.html", "desk/sources.html", "desk/scope.html"
        run_url = run.get_absolute_url() if run else ""
        url = (
            getattr(mandate, "take", ticket) if mandate.is_rehearsed else ticket
        ).get_absolute_url()
        return Panel(url, *templates, context, notice, run_url)

    def captions(self, keys: Collection[str]) -> Mapping[str, str]:
        numbers = numbers_in(keys).values()
        return {ticket.key: ticket.subject for ticket in Ticket.objects.filter(pk__in=numbers)}

    def customers(self, query: str) -> Collection[str]:
        named = Q(email__icontains=query) | Q(name__icontains=query)
        found = Customer.objects.filter(named | Q(company__name__icontains=query))
        return {name for customer in found[:MOST_CUSTOMERS] for name in names_of(customer)}

    def assignee(self, key: str) -> Subquery:
        return Subquery(Ticket.objects.with_key(key).values("assignee"))

    def assign(self, key: str, to: User, *, by: User) -> Mapping[str, str]:
        ticket = Ticket.objects.with_key(key).first()
        if ticket is None or not tickets.takes_tickets(to):
            return {}
        fields.assign(ticket, to, by=by)
        return basis.assignee(ticket)

    def milestones(self, start: datetime, end: datetime) -> Sequence[Milestone]:
        saved = PlaybookVersion.objects.filter(number__gt=0).defer("text").order_by("number")
        versions = [*saved.filter(created_at__lt=start).reverse()[:1]]
        versions += saved.filter(created_at__gte=start, created_at__lt=end)
        playbooks = [
            Milestone(v.created_at, f"v{v.number}", str(v), v.reason, v.get_absolute_url())
            for v in versions
        ]
        return sorted([*playbooks, *_changes_of_model(start, end)], key=attrgetter("at"))

    def news(self, mandate: Mandate) -> Outcome | None:
        return for_run(mandate)

    def catches(self) -> Mapping[int, Catches]:
        return figures.by_reviewer()

    def bindings(self, scope: Scope) -> Mapping[str, str]:
        theirs = {} if reads_alone(scope) else {"customer_email": customer_email(scope)}
        return theirs | {"ticket": scope.subject}

    def check_outgoing(self, text: str, call: Proposal, policy: Policy) -> Sequence[Finding]:
        return check_reply(text, _audience(call, policy))

    def confidential(self, call: Proposal, policy: Policy) -> Mapping[str, str]:
        return _audience(call, policy).private


def _changes_of_model(start: datetime, end: datetime) -> Iterator[Milestone]:
    """Each live run whose model is not that of the one before it."""
    runs = Run.objects.filter(mandate__created_at__range=(start, end), mandate__stage=None)
    changed = runs.annotate(was=Window(Lag("model"), order_by="pk")).filter(~Q(was=F("model")))
    for pk, at, was, model in changed.values_list("pk", "mandate__created_at", "was", "model"):
        if was:
            url = reverse("run", args=[pk])
            yield Milestone(at, "model", f"Model {model}", f"It was {was}.", url)


def _of_the_files(files: Sequence[attachments.Reading]) -> list[str]:
    read = [each.file.name for each in files if each.is_read]
    unread = [each.file.name for each in files if not each.is_read]
    if not read:
        return [UNREAD_FILES] if unread else []
    return [f"The agent read {_some(read)}{f', but not {_some(unread)}' if unread else ''}."]


def _some(names: Sequence[str]) -> str:
    named = [f"“{Truncator(name).chars(40)}”" for name in names[:MOST_FILES_NAMED]]
    more = len(names) - len(named)
    return str(get_text_list([*named, f"{more} more"] if more else [*named], "and"))


def _whose_data(scope: Scope) -> str:
    customer = customers_in(scope).select_related("company").first()
    if customer is None or reach_of(scope) == ALONE:
        return ""
    return customer.account if reach_of(scope) == COMPANY else customer.email


def _audience(call: Proposal, policy: Policy) -> Audience:
    ticket = ticket_to_read(call.mandate.scope, call.mandate.subject)
    return audience_for(call, ticket, ticket.conversation(), policy, recipients(ticket))


register_subjects(Tickets())
