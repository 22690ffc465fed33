"""Fills the new columns of a desk that already has tickets."""

from email.parser import BytesHeaderParser
from email.utils import getaddresses
from typing import Any

from django.db import migrations
from django.db.models import BinaryField, OuterRef, Q, Subquery
from django.db.models.functions import Substr

HEADERS = 32 * 2**10
NAMING = ("X-Original-From", "X-Original-Sender", "Reply-To")


def name_the_writers(apps: Any, editor: Any) -> None:
    """Until now, only a ticket's customer could write on it."""
    tickets = apps.get_model("desk", "Ticket").objects.filter(pk=OuterRef("ticket"))
    messages = apps.get_model("desk", "Message").objects.filter(kind="customer")
    theirs = messages.filter(Q(mail=None) | Q(mail__from_customer=True))
    theirs.update(writer=Subquery(tickets.values("customer")))


def find_those_behind_relays(apps: Any, editor: Any) -> None:
    """A ticket whose mail names someone else may be theirs, so no other ticket's run reads it."""
    mails, tickets = (apps.get_model("desk", name).objects for name in ("Mail", "Ticket"))
    start = Substr("raw", 1, HEADERS, output_field=BinaryField())
    rows = mails.filter(from_customer=True).values_list("pk", "message__ticket", "sender", start)
    found = [
        (pk, ticket, other)
        for pk, ticket, sender, raw in rows.order_by("-pk").iterator(100)
        if (other := _someone_else(bytes(raw), sender))
    ]
    for pk, ticket, other in found:
        mails.filter(pk=pk).update(reply_to=other)
        tickets.filter(pk=ticket).update(reply_to=other)


def _someone_else(raw: bytes, sender: str) -> str:
    headers = BytesHeaderParser().parsebytes(raw.lstrip())
    for name in NAMING:
        value = str(headers.get(name, ""))[:2000].lower()
        named = [address for _, address in getaddresses([value]) if "@" in address]
        if named and sender not in named:
            return "".join(filter(str.isprintable, named[0]))[:254]
    return ""


class Migration(migrations.Migration):
    dependencies = [("desk", "0003_workspace")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (name_the_writers, find_those_behind_relays)
    ]
