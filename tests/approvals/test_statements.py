"""A compiled query gives what the ORM would, whoever calls it and with whatever values."""

from datetime import timedelta

from django.db.models import Count, Max
from django.utils import timezone

from approvals.models import User
from approvals.plumbing.statements import compiled, count_of, totals
from kitebase.desk.models import Message, Ticket
from tests.support.gate import at_once


def older(than, *subjects, newest_first):
    tickets = Ticket.objects.with_people().filter(created_at__lt=than, subject__in=subjects)
    return tickets.order_by("-pk" if newest_first else "pk")


def test_it_is_built_once_for_each_shape_and_takes_each_calls_values(desk):
    built = []
    query = compiled(lambda *values, **shape: built.append(shape) or older(*values, **shape))
    first, second, third = Ticket.objects.order_by("created_at")[:3]
    Ticket.objects.filter(pk=third.pk).update(subject="100% ' OR '1'='1")
    soon, lengths = timezone.now() + timedelta(days=1), []
    for values in [
        (soon, first.subject, second.subject),
        (second.created_at, first.subject, second.subject),
        (soon, "100% ' OR '1'='1", "%s"),
    ]:
        for newest_first in (True, False):
            rows = query(*values, newest_first=newest_first)
            assert rows == list(older(*values, newest_first=newest_first))
        lengths.append(len(rows))
    assert (lengths, len(built)) == ([2, 1, 1], 2)


def test_its_rows_are_fresh_and_bring_their_relations(ticket, django_assert_num_queries):
    query, values = compiled(older), (timezone.now(), ticket.subject)
    [before] = query(*values, newest_first=True)
    Ticket.objects.filter(pk=ticket.pk).update(priority="urgent")
    with django_assert_num_queries(1):
        [after] = query(*values, newest_first=True)
        assert after.customer.company.name
    assert (before.priority, after.priority) == ("high", "urgent")


def test_threads_that_share_it_get_their_own_rows(desk):
    query = compiled(lambda name: User.objects.filter(username=name).values_list("username"))
    names = ["sam", "priya", "lena", "admin"]

    def ask(name):
        return lambda: {row for _ in range(50) for row in query(name)}

    assert at_once(*map(ask, names)) == [{(name,)} for name in names]


def test_totals_are_one_row_even_of_none(desk):
    @compiled
    def counted(above):
        others = count_of(Message.objects.all()) + count_of(User.objects.all())
        tickets = Ticket.objects.filter(pk__gt=above)
        return totals(tickets, count=Count("pk"), last=Max("pk"), others=others)

    others = Message.objects.count() + User.objects.count()
    assert counted(0) == [
        Ticket.objects.aggregate(count=Count("pk"), last=Max("pk")) | {"others": others}
    ]
    assert counted(10**6) == [{"count": 0, "last": None, "others": others}]
