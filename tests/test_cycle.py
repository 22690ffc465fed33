from django.db import connection

from tests.support.cycle import cycles
from tests.support.gate import fresh


def test_a_cycle_takes_a_known_number_of_queries(ticket, sam, django_assert_num_queries):
    """Transactions count too, and PostgreSQL locks the ticket twice. `make bench` times it."""
    with cycles(ticket, sam) as once:
        once()
        with django_assert_num_queries({"sqlite": 82, "postgresql": 84}[connection.vendor]):
            run = once()
    assert (fresh(run).status, fresh(ticket).assignee.username) == ("done", "lena")
