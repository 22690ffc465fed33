"""Whoever writes, by whatever road, each person's words reach only those whom they should.

TEST_SEEDS=100 plays more stories than the suite has time for.
"""

import os
import shutil

import pytest

from approvals.audit.verification import verify
from kitebase.desk import work
from kitebase.desk.erasure.removal import erase
from kitebase.desk.models import Message
from tests.desk.mail.steps import UNASKED
from tests.desk.test_erasure import traces
from tests.support.crowd import PEOPLE, Crowd, name_of
from tests.support.sizes import sized

SEEDS = range(int(os.environ.get("TEST_SEEDS") or sized(2, short=1)))
LAX = f"""
[mail]
tools = ["get_ticket", "search_tickets", "get_orders", "reply_to_customer"]
runs_per_sender_per_day = 100

{UNASKED}"""


@pytest.fixture
def home(settings):
    yield settings.HOME
    shutil.rmtree(settings.HOME / "mail", ignore_errors=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_one_reads_gets_loses_or_leaves_what_they_should_not(
    seed, sam, admin, policy, smtp, claude, queue, settings, home
):
    policy(LAX)
    crowd = Crowd(seed, teammate=sam, admin=admin, smtp=smtp, queue=queue)
    claude.otherwise = crowd.model
    crowd.play()
    assert crowd.unasked

    # So that there are saved replies to erase too.
    settings.EMAIL_BACKEND = "kitebase.desk.mail.outbound.FolderBackend"
    settings.MAIL_FOLDER = home / "mail"
    for case in (each for each in crowd.cases if each.customer):
        work.reply_by_hand(case.row, "Goodbye.", by=sam, cc=case.copied)
    queue.work()

    erased = set()
    for person in crowd.random.sample(PEOPLE, len(PEOPLE)):
        held = "\n".join(Message.objects.values_list("body", flat=True))
        due = [line for line, whose in crowd.typed.items() if not whose & erased]
        assert [line for line in due if line not in held] == [], (erased, crowd.story)
        assert traces(home, name_of(person))
        erase(person.replace("xn--bcher-kva", "bücher"), by=admin)
        erased.add(person)
        assert traces(home, name_of(person)) == [], (person, crowd.story)
    assert verify().faults == 0
