import pytest

from kitebase.desk import tickets
from kitebase.desk.models import Company, Message, Order
from kitebase.desk.teaching import lessons, playbook
from tests.support.gate import Proposer, edit

PLAYBOOK = """\
# Refunds

We refund within 30 days. Postage is not refunded.

- Gift cards are final.

# Staff only

Subscribers who threaten to leave may have three months at half price.
"""
ASKED = """I ordered the cobalt planner as a surprise for my late father's birthday.
It was order ZX-90412, and invoice no. 5521. We live at 14 Larkspur Road, LS6 2QT.
My number is +44 20 7946 0958, and my page is https://okoye.example/me.

Thanks,
Bee"""
NOTE = "She has had two chargebacks since spring, so tread carefully."
SENT = "Hi Bibi,\n\nWe refund planners for 60 days: see https://shop.example/returns."


class Teacher(Proposer):
    """Makes a lesson's calls, as its model would."""

    def __init__(self, lesson):
        self.lesson, self.mandate, self._ids = lesson, lesson.mandate, iter(range(1_000))

    def propose(self, new, to="playbook", **more):
        return self.call("propose_lesson", to=to, new=new, **more)


@pytest.fixture
def asked(priya):
    playbook.apply(PLAYBOOK, by=priya, reason="To begin.")
    ticket = tickets.open_ticket(
        subject="A planner",
        body=ASKED,
        customer_email="b.okoye@tern.example",
        customer_name="Béatrice Okoye",
    )
    ticket.customer.company = Company.objects.create(name="Ternwood Joinery Ltd")
    ticket.customer.save()
    Order.objects.create(key="ORD-7731", customer=ticket.customer, total=20, currency="USD")
    tickets.add_message(ticket, Message.Kind.NOTE, NOTE, by=priya)
    tickets.add_message(ticket, Message.Kind.REPLY, "See https://shop.example/.", by=priya)
    return ticket


@pytest.fixture
def correct(asked, sam, smtp, queue):
    """Each call has a draft edited and sent."""

    def correct():
        card = edit(Proposer(asked, sam).reply("We refund for 30 days."), sam, message=SENT)
        queue.work()
        return card

    return correct


@pytest.fixture
def teach(sam, queue):
    def teach(correction):
        teacher = Teacher(lessons.remember(correction, by=sam))
        queue.lose_all()
        return teacher

    return teach


@pytest.fixture
def teacher(correct, teach):
    return teach(correct())
