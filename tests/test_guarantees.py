"""G1 to G7, and G14, hold whatever the model says, whoever clicks, and whatever fails meanwhile.

In most examples, one job is an outside agent's.

The examples are seeded and few, so that the test is quick. For a longer search that also shrinks
what it finds, set TEST_EXAMPLES to their number.
"""

import os
import re
from collections import Counter
from pathlib import Path
from random import Random

from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.support.claude import MODEL, FakeClaude
from tests.support.guarantees.world import World
from tests.support.sizes import IS_SHORT

EXAMPLES = int(os.environ.get("TEST_EXAMPLES") or 0)
IS_A_SAMPLE = IS_SHORT and connection.vendor == "postgresql" and not EXAMPLES
"""A short run plays every seed on SQLite, and only the first few again on PostgreSQL."""
SEEDS = 4 if IS_A_SAMPLE else 12
# Hypothesis's own choices shrink well, but in a few long examples they vary little, and they shift
# whenever a constant in the source does. So the quick test plays each of a few seeds.
RANDOMS = st.randoms() if EXAMPLES else st.builds(Random, st.integers(1, SEEDS))
EVENTS = 40
# A guarantee is upheld by doing nothing, so the examples must be seen to get this far.
MUST_REACH = {
    "held for want of checkpoint",
    "held for want of propose_plan",
    "ran: checkpoint",
    "ran: propose_plan",
    "told: sent",
    "undone",
    "practised",
    "ran: after a hold",
    "ran: assign_ticket",
    "ran: assign_ticket, edited",
    "ran: reply_to_customer",
    "ran: reply_to_customer, edited",
    "refused: approve with 403",
    "refused: edit with 422",
    "refused: decided already",
    "refused: expired",
    "refused: stale",
    "outside: assign_ticket done",
    "outside: reply_to_customer blocked",
    "outside: reply_to_customer done",
    "told: blocked",
    "told: denied",
    "told: expired",
    "told: stale",
    "told: unknown",
}
A_SAMPLE_MUST_REACH = {"ran: assign_ticket", "ran: reply_to_customer", "refused: stale"}


def test_each_test_that_the_architecture_names_exists():
    tests = Path(__file__).parent
    named = re.findall(r"`(test_\w+)`", (tests.parent / "docs/architecture.md").read_text("utf-8"))
    source = "".join(path.read_text("utf-8") for path in tests.rglob("test_*.py"))
    assert named
    assert [name for name in named if f"def {name}(" not in source] == []


def test_the_guarantees_hold_whatever_happens(queue, smtp, settings, time_machine):
    reached = Counter()

    @hypothesis_settings(
        max_examples=EXAMPLES or SEEDS,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate, Phase.shrink] if EXAMPLES else [Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(RANDOMS)
    def example(random):
        call_command("flush", interactive=False, inhibit_post_migrate=True)
        queue.lose_all()
        smtp.mails, smtp.recipients = [], []
        world = World(random, queue=queue, smtp=smtp, clock=time_machine, settings=settings)
        with FakeClaude(otherwise=world.answer) as claude:
            settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = claude.key, claude.url
            world.live(EVENTS)
            world.wind_down()
            claude.verify()
            world.judge.conclude()
        reached.update(world.judge.reached)

    settings.AGENT_MODEL = MODEL
    time_machine.move_to(timezone.now(), tick=False)
    example()
    print(*sorted(reached.items()), sep="\n")
    assert not (A_SAMPLE_MUST_REACH if IS_A_SAMPLE else MUST_REACH) - reached.keys()
