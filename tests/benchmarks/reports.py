"""The reports of a desk that has had 100,000 tickets in the past year."""

from functools import partial
from math import ceil

from tests.benchmarks import desk  # isort: skip

from approvals.models import Mandate, Proposal, Tally
from kitebase.demo import history, past_tickets
from kitebase.desk.models import Message, Ticket

TICKETS, APART = 100_000, 2_000


def main():
    desk.load_sample()
    past_tickets.load(drafts := history.load())
    copies = range(1, ceil(TICKETS / len(drafts)))
    ids = ", ".join(str(draft.pk) for draft in drafts)

    def copy(model, where, keys, times=(), **more):
        back = f"n * interval '{(365 - history.DAYS) / len(copies)} days'"
        moved = {key: f"{key} + n * {APART}" for key in keys}
        desk.copy_rows(model, where, copies, **moved, **{t: f"{t} - {back}" for t in times}, **more)

    its_runs = f"id IN (SELECT mandate_id FROM approvals_proposal WHERE id IN ({ids}))"
    subject = f"'KITE-' || (split_part(subject, '-', 2)::int + n * {APART})"
    copy(Mandate, its_runs, ["id"], ["created_at"], subject=subject)
    copy(Proposal, f"id IN ({ids})", ["id", "mandate_id"], ["finished_at"])
    copy(Tally, f"proposal_id IN ({ids})", ["proposal_id", "mandate_id"], ["at"])
    copy(Ticket, f"id <= {len(drafts)}", ["id"], ["created_at", "updated_at", "solved_at"])
    copy(Message, f"ticket_id <= {len(drafts)}", ["id", "ticket_id", "proposal_id"], ["created_at"])
    desk.sql("VACUUM ANALYZE")
    visit = partial(desk.visit, desk.browser_of("priya"))
    periods = {f"{days} days": f"/reports/?days={days}" for days in (7, 28, 366)}
    took = {name: desk.milliseconds(partial(visit, path), 3) for name, path in periods.items()}
    desk.report(reports_ms=took, reports_tickets=Ticket.objects.count())


main()
