"""The policy and the stops, fetched with a row that is read anyway, since every step needs them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Exists, Model, Subquery

from approvals.gate import stop_switch
from approvals.models import active_policy

COLUMNS = {
    "policy_number": Subquery(active_policy.newest("number")),
    "policy_source": Subquery(active_policy.newest("source")),
    "any_stop": Exists(stop_switch.in_force()),
}


@contextmanager
def as_fetched_with(row: Model) -> Iterator[None]:
    """The block goes by the `COLUMNS` that the row was annotated with."""
    number, source, any_stop = (getattr(row, name) for name in COLUMNS)
    with (
        active_policy.read_once(lambda: active_policy.loaded(number, source)),
        stop_switch.known_to_be_clear(not any_stop),
    ):
        yield
