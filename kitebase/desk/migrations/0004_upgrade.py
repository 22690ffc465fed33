"""Fills the new columns of a desk that already has tickets."""

import re
from collections import defaultdict
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from importlib import import_module
from typing import Any

from django.db import migrations
from django.db.models import (
    BigIntegerField,
    BinaryField,
    CharField,
    Exists,
    F,
    OuterRef,
    Q,
    Subquery,
)
from django.db.models.functions import Cast, Substr

from approvals.models.active_policy import FIRST_DEFAULT
from kitebase.desk.help.words import weights_of
from kitebase.desk.terms import terms_in

HEADERS = 32 * 2**10
NAMING = ("X-Original-From", "X-Original-Sender", "Reply-To")
BATCH = 500

TEXT = "desk_tickettext"
FIRST_INDEX = import_module("kitebase.desk.migrations.0002_search")
ADD = "INSERT INTO {t}_terms (rowid, terms) VALUES (new.id, new.terms);"
REMOVE = "INSERT INTO {t}_terms ({t}_terms, rowid, terms) VALUES ('delete', old.id, old.terms);"
# The terms come ready cut, so each database is kept from cutting them again.
INDEX_TERMS = {
    "sqlite": [
        # These went when the table was remade for its new column.
        *FIRST_INDEX.CREATE["sqlite"][1:],
        "CREATE VIRTUAL TABLE {t}_terms USING fts5(terms, content={t}, content_rowid=id,"
        """ detail=none, columnsize=0, prefix='1 2', tokenize="ascii tokenchars '@._+-'''")""",
        "INSERT INTO {t}_terms ({t}_terms) VALUES ('rebuild')",
        "CREATE TRIGGER {t}_terms_added AFTER INSERT ON {t} BEGIN " + ADD + " END",
        "CREATE TRIGGER {t}_terms_removed AFTER DELETE ON {t} BEGIN " + REMOVE + " END",
        "CREATE TRIGGER {t}_terms_changed AFTER UPDATE ON {t} BEGIN " + REMOVE + ADD + " END",
    ],
    "postgresql": [
        "ALTER TABLE {t} ADD COLUMN lexemes tsvector GENERATED ALWAYS AS"
        " (array_to_tsvector(string_to_array(terms, ' '))) STORED",
        "CREATE INDEX {t}_lexemes ON {t} USING gin (lexemes)",
    ],
}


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
    # A list may ask for answers to go to itself, or to the desk.
    no_one = " ".join(str(headers.get(name, "")) for name in ("List-Post", "To")).lower()
    for name in NAMING:
        value = str(headers.get(name, ""))[:2000].lower()
        named = [address for _, address in getaddresses([value]) if "@" in address]
        if named and sender not in named and named[0] not in re.split(r"[\s<>,:]", no_one):
            return "".join(filter(str.isprintable, named[0]))[:254]
    return ""


def find_who_is_waiting(apps: Any, editor: Any) -> None:
    """On an open ticket, whoever has written since the last reply that left."""
    tickets, messages = (apps.get_model("desk", name).objects for name in ("Ticket", "Message"))
    sent = Q(proposal__status="done") | Q(proposal=None, imported_delivery__in=["", "sent"])
    answers = messages.filter(
        sent, kind="reply", bounced=False, ticket=OuterRef("ticket"), pk__gt=OuterRef("pk")
    )
    # A form's mail was taken for a machine's, and so was never answered.
    written = messages.filter(
        Q(automatic=False) | Q(mail__nature="automatic", mail__reply_to__gt="")
    )
    owed = written.filter(~Exists(answers), kind="customer", ticket=OuterRef("pk"))
    first = owed.order_by("pk").values("created_at")[:1]
    tickets.filter(status="open").update(waiting_since=Subquery(first))
    # The agent may have set a status with no one's word, which ends no wait.
    calls = apps.get_model("approvals", "Proposal").objects.filter(tool="set_status", status="done")
    last = dict(calls.order_by("pk").values_list("mandate__subject", "verdict"))
    for key in (key for key, verdict in last.items() if verdict == "run"):
        tickets.filter(pk=key.rpartition("-")[2]).update(waiting_since=Subquery(first))
    tickets.filter(status__in=["solved", "closed"]).update(solved_at=F("updated_at"))


def keep_the_default_policy(apps: Any, editor: Any) -> None:
    """A desk that is in use stays under the default that it was set up with."""
    versions = apps.get_model("approvals", "PolicyVersion").objects
    used = [apps.get_model(name).objects for name in ("approvals.User", "desk.Ticket")]
    if any(rows.exists() for rows in (versions, *used)):
        shipped = {"source": FIRST_DEFAULT, "reason": "The shipped default."}
        versions.get_or_create(number=0, defaults=shipped)


def name_the_tickets(apps: Any, editor: Any) -> None:
    """Until now there was one prefix, and only a helpdesk's id was kept, within the origin."""
    tickets = apps.get_model("desk", "Ticket").objects
    tickets.exclude(prefix="KITE").update(prefix="KITE")
    for helpdesk in ("zendesk:", "freshdesk:"):
        number = Cast(Substr("imported_as", len(helpdesk) + 1, 19), BigIntegerField())
        tickets.filter(imported_as__startswith=helpdesk).update(old_id=Cast(number, CharField()))


def index_the_terms(apps: Any, editor: Any) -> None:
    texts, tickets, files = (
        apps.get_model("desk", name).objects for name in ("TicketText", "Ticket", "Attachment")
    )
    last = 0
    while batch := list(texts.filter(pk__gt=last).order_by("pk")[:BATCH]):
        span, labels = (last + 1, batch[-1].pk), defaultdict(list)
        for pk, label in [
            *tickets.filter(pk__range=span).values_list("pk", "old_id"),
            *files.filter(message__ticket__id__range=span).values_list("message__ticket", "name"),
        ]:
            labels[pk].append(label)
        rows = [(terms_in(" ".join([t.title, *labels[t.pk], t.body])), t.pk) for t in batch]
        with editor.connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {TEXT} SET terms = %s WHERE id = %s", rows)
        last = batch[-1].pk
    for statement in INDEX_TERMS[editor.connection.vendor]:
        editor.execute(statement.format(t=TEXT))


def index_the_articles(apps: Any, editor: Any) -> None:
    """Their keywords take the place of the database's own index."""
    for statement in FIRST_INDEX.DROP[editor.connection.vendor]:
        editor.execute(statement.format(t="desk_article"))
    insert = "INSERT INTO desk_keyword (article_id, term, weight, public) VALUES (%s, %s, %s, %s)"
    for each in apps.get_model("desk", "Article").objects.iterator(BATCH):
        weights = weights_of(each.title, each.body).items()
        with editor.connection.cursor() as cursor:
            cursor.executemany(insert, [(each.pk, *weighed, each.public) for weighed in weights])


class Migration(migrations.Migration):
    dependencies = [("desk", "0003_workspace")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (
            name_the_writers,
            find_those_behind_relays,
            find_who_is_waiting,
            keep_the_default_policy,
            name_the_tickets,
            index_the_terms,
            index_the_articles,
        )
    ]
