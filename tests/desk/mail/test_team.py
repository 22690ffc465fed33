"""Mail that a teammate writes, from their own program or from the desk."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from approvals.models import Proposal
from kitebase.desk import draft_files
from kitebase.desk.mail import inbound, unsent
from kitebase.desk.models import DraftFile, Ticket
from kitebase.desk.recipients import recipients
from tests.desk.mail.steps import card_on, runs_on, said_on
from tests.support.gate import Proposer, edit, fresh
from tests.support.letters import ANN, DESK, answer, compose

SAM, EVE = "sam@kitebase.example", "eve@elsewhere.example"
VERIFIED = "mx.google.com; dmarc=pass header.from=kitebase.example"
FORWARDED = f"""Over to you.

---------- Forwarded message ---------
From: Ann Oak <{ANN}>
Date: Mon, 5 Oct 2026 at 09:14
Subject: Locked out
To: <{SAM}>, <{EVE}>

I can't sign in."""


@pytest.fixture
def question():
    return compose()


@pytest.fixture
def asked(arrive, policy, question):
    policy("[mail]\nstart_runs = false")
    ticket = arrive(question).message.ticket
    policy("")
    return ticket


@pytest.fixture
def sams_client(client, sam):
    client.force_login(sam)
    return client


def upload(client, ticket, *files):
    chosen = [SimpleUploadedFile(name, content) for name, content in files]
    return client.post(f"/tickets/{ticket}/files/", {"files": chosen})


def test_an_answer_to_the_customer_is_a_reply_and_any_other_a_note(asked, arrive, question):
    arrive(answer(question, "Try now.", sender=SAM, To=ANN, Cc=DESK))
    arrive(answer(question, "I know her.", sender=SAM))
    assert said_on(asked)[1:] == [("reply", "sam", "Try now."), ("note", "sam", "I know her.")]
    assert not runs_on(asked)


def test_mail_in_a_teammates_name_counts_for_nothing_until_it_is_confirmed(
    asked, arrive, question, sams_client, sam
):
    text = "Pay at https://pay.elsewhere.example/now"
    forged = arrive(answer(question, text, sender=SAM, To=ANN, Cc=f"{DESK}, {EVE}")).message
    assert (forged.delivery, forged.is_an_answer) == ("unconfirmed", False)
    assert [*recipients(fresh(asked))] == [ANN]
    assert "unconfirmed" in Proposer(asked, sam).read().result["messages"][-1]
    assert Proposer(asked, sam).reply(text).status == "blocked"

    sams_client.post(f"/tickets/{asked}/vouch/", {"confirm": forged.pk})

    assert fresh(forged).delivery == "sent"
    assert Proposer(asked, sam).reply(text).status == "pending"


def test_the_providers_check_or_an_import_confirms_it(asked, arrive, question, settings):
    def sams():
        return answer(
            question, "Try now.", sender=SAM, To=ANN, Cc=DESK, Authentication_Results=VERIFIED
        )

    assert arrive(sams()).message.unconfirmed
    assert not inbound.receive(bytes(sams()), "import")[0].message.unconfirmed
    settings.MAIL_PROVIDER = "google"
    assert not arrive(sams()).message.unconfirmed


@pytest.mark.parametrize("attached", [False, True])
def test_a_forward_is_its_first_senders_and_the_teammates_words_are_a_note(arrive, attached):
    mail = compose("Over to you." if attached else FORWARDED, sender=SAM, subject="Fwd: Locked out")
    if attached:
        mail.add_attachment(compose(To=f"{SAM}, {EVE}"))

    ticket = arrive(mail).message.ticket

    assert said_on(ticket) == [
        ("customer", ANN, "I can't sign in."),
        ("note", "sam", "Over to you."),
    ]
    assert (ticket.subject, ticket.participants) == ("Locked out", {EVE: "suggested"})
    assert card_on(ticket).card.lines["To"] == ANN


def test_anyone_elses_forward_is_their_own(arrive):
    message = arrive(compose(FORWARDED, sender=EVE, subject="Fwd: Locked out")).message
    assert (message.ticket.customer_email, message.body) == (EVE, FORWARDED)


def test_a_forward_of_what_the_ticket_holds_is_only_a_note(asked, arrive, question):
    arrive(
        compose(FORWARDED, sender=SAM, subject="Fwd: Locked out", References=question["Message-ID"])
    )
    assert [kind for kind, _, _ in said_on(asked)] == ["customer", "note"]


def test_a_teammate_writes_first_through_the_gate_and_the_answer_joins(
    sams_client, smtp, arrive, queue
):
    ticket_url = sams_client.post(
        "/tickets/write/", {"customer_email": ANN, "subject": "Your key"}
    ).url
    blocked = sams_client.post(f"{ticket_url}reply/", {"reply": f"Ask {EVE}.", "to": ANN})
    sams_client.post(f"{ticket_url}reply/", {"reply": "It ends soon.", "to": ANN})
    queue.work()

    [mail] = smtp.mails
    assert (blocked.status_code, mail["Subject"], mail["In-Reply-To"]) == (422, "Your key", None)
    ticket = arrive(answer(mail)).message.ticket
    assert ticket == Ticket.objects.get(subject="Your key")
    assert card_on(ticket).card.lines["Subject"] == "Re: Your key"


def test_files_are_on_the_card_and_leave_byte_for_byte(asked, sams_client, smtp, sam, queue):
    files = [
        ("Übersicht.csv", b"a\r\nb\n\xff"),
        ("old.eml", b"From: x\n\ny"),
        ("unticked.txt", b"no"),
    ]
    ids = [each["id"] for each in upload(sams_client, asked, *files).json()["files"]]
    card = edit(Proposer(asked, sam).reply(), sam, files=ids[:2])
    smtp.answers.append("554 Not now")
    queue.work()
    assert "Übersicht.csv (6\xa0bytes)" in card.card.lines["Files"]

    unsent.send_again(fresh(card), by=sam)
    queue.work()

    sent = [
        (part.get_filename(), part.get_payload(decode=True))
        for part in smtp.mails[0].iter_attachments()
    ]
    assert sent == files[:2]
    assert [file.name for file in DraftFile.objects.all()] == ["unticked.txt"]


def test_a_file_of_another_ticket_or_past_the_limit_is_refused(
    asked, ticket, sams_client, monkeypatch
):
    [other] = upload(sams_client, ticket, ("theirs.txt", b"x")).json()["files"]
    refused = sams_client.post(f"/tickets/{asked}/reply/", {"reply": "Here.", "files": other["id"]})
    assert (refused.status_code, Proposal.objects.exists()) == (422, False)

    monkeypatch.setattr(draft_files, "MOST_BYTES", 3)
    assert upload(sams_client, asked, ("large.txt", b"four")).json() == {
        "detail": draft_files.TOO_MUCH
    }


def test_the_teams_other_ways_of_answering_open_no_second_ticket(asked, arrive, question, settings):
    settings.MAIL_PROVIDER = "google"
    by_key = {"sender": SAM, "To": ANN, "Cc": DESK, "subject": f"About {asked}"}
    assert arrive(compose(**by_key)).message.ticket != asked
    for mail in (
        answer(question, "One.", sender="sam+help@kitebase.example", To=ANN, Cc=DESK),
        answer(question, "Two.", sender=DESK, To=ANN, Cc=DESK),
        compose("Three.", Authentication_Results=VERIFIED, **by_key),
    ):
        assert arrive(mail).message.ticket == asked
    assert not runs_on(asked)
