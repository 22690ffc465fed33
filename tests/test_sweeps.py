"""A sweep makes good what was lost, and doesn't queue again what is already queued."""

from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from agent import runs
from agent.models import Run
from approvals.plumbing.leases import LEASE, lease_end
from approvals.plumbing.task_queue import Queue, enqueue, length
from kitebase.desk import work
from kitebase.desk.imports import uploads
from kitebase.desk.mail import inbound
from kitebase.desk.models import Mail
from kitebase.process import workers
from tests.support.gate import Proposer, approve
from tests.support.letters import compose


@pytest.fixture
def add(ticket, sam, admin):
    """Each makes one row that waits for a worker."""

    def mail():
        letter = compose(sender=f"{uuid4().hex}@northwind.example")
        inbound.receive(bytes(letter), Mail.Road.WEBHOOK)

    return {
        "run": lambda: work.ask_agent(ticket, "Read it.", by=sam),
        "reply": lambda: approve(Proposer(ticket, sam).reply(), sam),
        "upload": lambda: uploads.receive("tickets", [SimpleUploadedFile("a.csv", b"a")], by=admin),
        "draft": mail,
    }


@pytest.fixture
def sweep(time_machine):
    def sweep(times=1):
        for _ in range(times):
            time_machine.move_to(timezone.now() + LEASE)
            workers.sweep()

    return sweep


@pytest.mark.parametrize("kind", ["run", "reply", "upload", "draft"])
def test_what_is_queued_is_not_sent_again_and_what_is_lost_is_sent_once(add, queue, sweep, kind):
    for _ in range(3):
        add[kind]()
    sweep(5)
    lost = queue.take()
    assert len(lost) == 3

    sweep(5)
    assert queue.take() == lost


def test_a_backlog_neither_grows_nor_holds_up_a_dead_workers_run(add, queue, sweep):
    abandoned, *_ = [add["run"]() for _ in range(201)]
    queue.take(most=1)
    Run.objects.filter(pk=abandoned.pk).update(lease=uuid4(), due_at=lease_end(), attempts=1)

    sweep()
    assert length(Queue.TAKEOVERS) == 1
    sweep(30)
    assert length(Queue.RUNS) == 200
    assert queue.take(Queue.TAKEOVERS) == [(runs.ADVANCE, [abandoned.pk])]


def test_a_lost_message_is_made_good_though_the_queue_never_empties(add, queue, sweep):
    for _ in range(4):
        add["run"]()
    others = queue.take()
    unlucky = add["run"]()
    queue.lose_all()
    for _, [pk] in others:
        enqueue(runs.ADVANCE, pk)

    for _ in range(2 * 5):
        sweep()
        assert 0 < length(Queue.RUNS) <= Run.objects.filter(status="running").count()
        [(_, [pk])] = queue.take(most=1)
        if Run.objects.filter(pk=pk, status="running").update(status="waiting", due_at=None):
            add["run"]()

    unlucky.refresh_from_db()
    assert unlucky.status == "waiting"
