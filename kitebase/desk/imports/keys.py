"""Gives tickets from another Kitebase desk the keys that they had there."""

from collections.abc import Collection

from django.conf import settings
from django.db import connection

from approvals.models import Mandate
from kitebase.desk.imports.readers.history import OldKey
from kitebase.desk.models import FIRST_PREFIX, FormerKey, Ticket

COUNT_ON_FROM = {
    "postgresql": [
        """
        SELECT setval(keys, greatest(%(highest)s, pg_sequence_last_value(keys::regclass)))
        FROM pg_get_serial_sequence('desk_ticket', 'id') AS keys
        """
    ],
    "sqlite": [
        """
        INSERT INTO sqlite_sequence SELECT 'desk_ticket', %(highest)s
        WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'desk_ticket')
        """,
        "UPDATE sqlite_sequence SET seq = max(seq, %(highest)s) WHERE name = 'desk_ticket'",
    ],
}


def reserve(old_keys: Collection[OldKey]) -> set[int]:
    """Gives the numbers under which this desk has no ticket, merged ticket or old run."""
    if not (wanted := {key.number for key in old_keys}):
        return set()
    with connection.cursor() as cursor:
        for statement in COUNT_ON_FROM[connection.vendor]:
            cursor.execute(statement, {"highest": max(wanted)})
    prefixes = {FIRST_PREFIX, settings.TICKET_PREFIX, *(key.prefix for key in old_keys)}
    prefixes.update(Ticket.objects.values_list("prefix", flat=True).distinct())
    keys = {str(OldKey(prefix, number)): number for prefix in prefixes for number in wanted}
    runs = Mandate.objects.filter(subject__in=keys).values_list("subject", flat=True)
    taken = {keys[key] for key in runs}
    for model in (Ticket, FormerKey):
        taken.update(model.objects.filter(pk__in=wanted).values_list("pk", flat=True))
    return wanted - taken
