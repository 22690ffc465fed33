"""G12 holds whatever the model says, whoever writes, and whatever becomes of a reply.

For a longer search, set TEST_EXAMPLES to a number of seeds.
"""

import os
from collections import Counter
from random import Random

from django.core.management import call_command
from django.utils import timezone

from agent.models import Run
from approvals.models import Proposal, User
from tests.support.claude import MODEL, FakeClaude
from tests.support.guarantees.waits import World

SEEDS = int(os.environ.get("TEST_EXAMPLES") or 4)
EVENTS = 30
MAIL = """[mail]
mode = "{}"
tools = ["get_ticket", "reply_to_customer", "set_status"]
runs_per_sender_per_day = 1000
"""
# Doing nothing upholds it, so the examples must be seen to get this far.
MUST_REACH = {
    *("bounced", "settled", "confirmed", "merged", "imported", "came back", "solved", "run failed"),
    *("owed while solved", "owed while taken for spam"),
    *(f"reply {status}" for status in ("done", "denied", "expired", "stale", "failed")),
}


def test_no_one_who_is_owed_an_answer_is_lost(
    queue, smtp, settings, policy, time_machine, tmp_path
):
    reached = Counter()
    time_machine.move_to(timezone.now(), tick=False)
    for seed in range(SEEDS):
        print(f"Seed {seed}")
        call_command("flush", interactive=False, inhibit_post_migrate=True)
        queue.lose_all()
        policy(MAIL.format("accept_writes" if seed % 2 else "ask"))
        sam = User.objects.create_user("sam", "sam@kitebase.example", role="reviewer")
        world = World(Random(seed), sam, queue, smtp, time_machine, tmp_path)
        with FakeClaude(otherwise=world.answer) as claude:
            settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = claude.key, claude.url
            settings.AGENT_MODEL = MODEL
            world.live(EVENTS)
        reached += world.reached
        reached.update(f"run {run.status}" for run in Run.objects.all())
        replies = Proposal.objects.filter(tool="reply_to_customer")
        reached.update(f"reply {each.status}" for each in replies)
    print(*sorted(reached.items()), sep="\n")
    assert not MUST_REACH - reached.keys()
