"""The drill's first act. The last release is killed with work in flight, and its desk migrated.

Those runs then go on under today's code, among the faults, and are judged like any other.
"""

import time

from tests.drill.plan import Caught
from tests.support.desk import eventually

PATIENCE = 180
IN_FLIGHT = {
    "cards waiting": "approvals_proposal WHERE status = 'pending'",
    "approvals not yet delivered": "approvals_proposal WHERE status = 'approved' AND lease IS NULL",
    "deliveries in mid-call": "approvals_proposal WHERE status = 'approved' AND lease IS NOT NULL",
    "runs in mid-call": "agent_run WHERE lease IS NOT NULL",
    "runs finished": "agent_run WHERE status = 'done'",
}


def play(plan, site, outside, watch, team):
    """How many of each kind the upgrade met."""

    def start(cases, has_got_there):
        for case in cases:
            team.start_run(case, watch.has_run)
        eventually(lambda: all(map(has_got_there, cases)) or time.sleep(0.5), timeout=PATIENCE)

    def is_caught(case):
        if case.caught == Caught.WAITING:
            return case.ticket in team.replies
        return case in outside.caught

    start([c for c in plan.before_upgrade if not c.caught], lambda c: watch.has_ended(c.ticket))
    start([c for c in plan.before_upgrade if c.caught], is_caught)
    with site.stopped():
        plan.upgrade_has_begun.set()
        met = {
            f"{what} at the upgrade": watch.query(f"SELECT count(*) FROM {rows}")[0][0]
            for what, rows in IN_FLIGHT.items()
        }
        met["migrations applied at the upgrade"] = site.upgrade()
    return met
