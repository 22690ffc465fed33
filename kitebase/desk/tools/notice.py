"""The tool that says which notice the run's ticket is about."""

from django.utils.functional import cached_property
from pydantic import Field

from approvals.models.cards import Card
from approvals.policy.terms import Risk
from approvals.tools import ActionKind, Outcome, OutOfScope, register
from kitebase.desk.models import Notice
from kitebase.desk.notices import links, news
from kitebase.desk.tools.ticket_tool import TicketArguments, TicketTool


class LinkArguments(TicketArguments):
    notice_id: int = Field(gt=0, lt=2**63, description="The notice's number.")


@register
class LinkNotice(TicketTool[LinkArguments]):
    """It is offered even while no notice stands, since a run's tools are frozen as it starts."""

    name = "link_notice"
    description = (
        "Say that the ticket is about a notice that you have been told of, so that the team can "
        "send its customer the all-clear. The customer is not told of the link."
    )
    risk = Risk.WRITE
    clerical = needs_no_listing = True
    arguments = LinkArguments
    kinds = (ActionKind("all", "Link a ticket to a notice"),)

    @cached_property
    def notice(self) -> Notice:
        known = {notice.pk: notice for notice in news.known_to(self.mandate)}
        if notice := known.get(self.args.notice_id):
            return notice
        raise OutOfScope(f"This run has been told of no notice {self.args.notice_id}.")

    def check_scope(self) -> None:
        _ = self.ticket, self.notice

    def card(self) -> Card:
        return Card(
            f"Link {self.ticket.key} to notice {self.notice.pk}",
            lines={"Notice": self.notice.text},
            consequence="When the notice ends, a manager can send this customer its all-clear.",
        )

    def act(self) -> Outcome:
        is_linked = links.link_for_a_run(self.notice, self.ticket, self.proposal)
        left = {} if is_linked else {"left_as_it_was": "A person has unlinked it from this notice."}
        return Outcome({"linked": is_linked, **left}, private=False)
