import pytest

from kitebase.desk import tickets
from kitebase.desk.models import Message
from kitebase.desk.notices import board, links

DOWN = "The registry is down. News is at https://status.elsewhere.example/now"


@pytest.fixture
def notice(priya):
    return board.post(DOWN, 2, by=priya)


@pytest.fixture
def asks(desk):
    """Opens a ticket about the outage."""

    def asks(name="Ann Oak", subject="Is the registry down?"):
        email = f"{name.split()[0].lower()}@oak.example"
        return tickets.open_ticket(
            subject=subject, body="It fails.", customer_email=email, customer_name=name
        )

    return asks


@pytest.fixture
def told(asks, notice, sam):
    """Opens one that is linked, and has been answered."""

    def told(name="Ann Oak"):
        links.link(notice, ticket := asks(name), by=sam)
        tickets.add_message(ticket, Message.Kind.REPLY, "We know.", by=sam)
        return ticket

    return told
