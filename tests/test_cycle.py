from django.db import connection

from tests.support.cycle import cycles
from tests.support.gate import fresh


def test_a_cycle_takes_a_known_number_of_queries(ticket, sam, django_assert_num_queries):
    """Transactions count too. `make bench` times the same cycle."""
    with cycles(ticket, sam) as once:
        once()
        with django_assert_num_queries({"sqlite": 135, "postgresql": 137}[connection.vendor]):
            run = once()
    assert (fresh(run).status, fresh(ticket).assignee.username) == ("done", "lena")
