import pytest

from kitebase.desk.mail import inbound
from kitebase.desk.models import Mail


@pytest.fixture
def arrive(desk, queue):
    """A mail comes in, and the workers do all that follows from it."""

    def arrive(mail, *, work=True):
        filed, _ = inbound.receive(bytes(mail), Mail.Road.WEBHOOK)
        if work:
            queue.work()
        return Mail.objects.get(pk=filed.pk)

    return arrive
