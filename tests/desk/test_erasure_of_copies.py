"""Erasure follows a customer's words into other people's mail, and lists what it leaves."""

import io

import pytest
from django.core.management import call_command

from approvals.audit.verification import verify
from kitebase.desk import tickets, work
from kitebase.desk.erasure.passages import Passages
from kitebase.desk.erasure.removal import erase
from kitebase.desk.mail import inbound
from kitebase.desk.models import Article, Attachment, Mail, Message
from tests.desk.test_erasure import ADDRESS, MARK, traces
from tests.support import letters
from tests.support.gate import Proposer, fresh

BO = "bo@northwind.example"
STORY = f"My {MARK} kite came on Tuesday, and its left spar snapped in the very first gust of wind."
SAID = f"{STORY}\nPoor {MARK}!\n\nMs {MARK}"
OWN_WORDS = "Mine has the same fault, so please send two."


@pytest.fixture
def arrive(desk, queue):
    def arrive(mail):
        filed, _ = inbound.receive(bytes(mail), Mail.Road.WEBHOOK)
        queue.work()
        return filed.message

    return arrive


@pytest.fixture
def first(arrive):
    mail = letters.compose(SAID, sender=f"Ms {MARK} <{ADDRESS}>", subject=f"A {MARK}", Cc=BO)
    arrive(mail)
    return mail


def reply_to_all(first):
    return letters.answer(first, OWN_WORDS, sender=BO, Cc=ADDRESS)


def reply_between_the_lines(first):
    quote = "> My {0} kite came on\n> Tuesday, and its left spar\n\n{1}\n\n> Poor {0}!\n\nAgreed."
    thread = {"In_Reply_To": first["Message-ID"], "subject": f"Re: {first['Subject']}"}
    return letters.compose(quote.format(MARK, OWN_WORDS), sender=BO, **thread)


def forward(first):
    heading = f"---------- Forwarded message ---------\nFrom: {first['From']}\n"
    mail = letters.compose("", sender=BO, subject=f"Fwd: {first['Subject']}")
    mail.set_content(f"{OWN_WORDS}\n\n{heading}Subject: {first['Subject']}\n\n{SAID}", cte="base64")
    return mail


def forward_attached(first):
    mail = letters.compose(OWN_WORDS, sender=BO, subject=f"Fwd: {first['Subject']}")
    mail.add_attachment(first)
    mail.add_attachment(b"Bo's own", "text", "plain", filename="mine.txt")
    return mail


@pytest.mark.parametrize(
    "pass_on", [reply_to_all, reply_between_the_lines, forward, forward_attached]
)
def test_their_words_go_from_a_colleagues_mail_and_the_colleagues_stay(
    first, arrive, pass_on, settings, sam, admins_client
):
    copy = arrive(pass_on(first))
    Proposer(copy.ticket, sam)
    work.reply_by_hand(copy.ticket, "Two are on their way.", by=sam)
    call_command("erase_customer", ADDRESS, stdout=(preview := io.StringIO()))
    assert "Messages on other tickets to cut their words from: 1" in preview.getvalue()
    assert f"worth reading afterwards: {copy.ticket.key}" in preview.getvalue()

    erase(ADDRESS, by=None)
    assert traces(settings.HOME) == []
    assert OWN_WORDS in fresh(copy).body
    kept = Attachment.objects.filter(message=copy).values_list("name", flat=True)
    assert list(kept) == ["mine.txt"] * (pass_on is forward_attached)
    assert verify().faults == 0
    assert admins_client.get(copy.ticket.get_absolute_url()).status_code == 200


def test_a_colleagues_words_stay_though_the_customer_quoted_them(arrive):
    mail = letters.compose(f"{OWN_WORDS}\nYours, Bo", sender=BO, subject="Two spars", Cc=ADDRESS)
    bos = arrive(mail)
    inline = f"> {OWN_WORDS}\n\nSo has mine.\n\n> Yours, Bo\n\nAnd mine."
    thread = {"subject": "Re: Two spars", "In_Reply_To": mail["Message-ID"]}
    arrive(letters.compose(inline, sender=ADDRESS, **thread))
    erase(ADDRESS, by=None)
    assert (fresh(bos).body, fresh(bos).ticket.subject) == (bos.body, "Two spars")


def test_a_short_message_that_is_repeated_whole_is_listed(arrive, ticket, sam):
    words = f"I was diagnosed with {MARK} last week."
    arrive(letters.compose(words, sender=ADDRESS))
    tickets.add_message(ticket, Message.Kind.NOTE, f"She said: {words}", by=sam)
    call_command("erase_customer", ADDRESS, stdout=(printed := io.StringIO()))
    assert f"share a passage: {ticket.key}\n" in printed.getvalue()


def test_a_passage_that_was_pasted_into_a_note_goes(first, ticket, sam, settings):
    note = tickets.add_message(ticket, Message.Kind.NOTE, f"Compare: “{STORY}” Odd.", by=sam)
    erase(ADDRESS, by=None)
    assert (fresh(note).body, traces(settings.HOME)) == ("Compare: “(erased).” Odd.", [])


def test_a_stranger_who_wrote_the_same_is_listed_and_left(first, arrive):
    stranger = arrive(letters.compose(STORY, sender="cy@fern.example"))
    call_command("erase_customer", ADDRESS, "--yes", stdout=(printed := io.StringIO()))
    assert f"share a passage: {stranger.ticket.key}\n" in printed.getvalue()
    assert fresh(stranger).body == STORY


def test_what_they_only_repeated_from_an_article_is_cut_from_no_note(arrive, ticket, sam):
    advice = " ".join(Article.objects.first().body.split()[:30])
    arrive(letters.compose(f"You say: {advice}", sender=ADDRESS))
    note = tickets.add_message(ticket, Message.Kind.NOTE, advice, by=sam)
    erase(ADDRESS, by=None)
    assert fresh(note).body == advice


@pytest.mark.parametrize(
    ("theirs", "text", "left"),
    [
        ("Refund", "A refund is due.\nSubject: Refund", "A refund is due.\nSubject: (erased)"),
        (
            "請求書が届いていません",
            "転送します。\n> 請求書が届いて\n> いません",
            "転送します。\n> (erased)",
        ),
        ("one two three four five six", "ONE two,\n> three four five! Six?", "(erased)?"),
    ],
)
def test_a_passage_is_found_however_it_is_wrapped(theirs, text, left):
    passages = Passages(5)
    passages.add(theirs)
    passages.add_short([theirs])
    assert passages.cut_from(text) == left
