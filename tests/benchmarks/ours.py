"""Kitebase as a contender in the cycle benchmark."""

from tests.benchmarks.desk import load_sample  # isort: skip

from kitebase.desk.models import Ticket
from tests.benchmarks.rounds import serve
from tests.support.cycle import cycles

sam = load_sample()
with cycles(Ticket.objects.get(pk=142), sam) as once:
    serve(once)
