"""A desk of real processes between a real IMAP server and a real SMTP server."""

import pytest

from tests.processes.steps import make_admin
from tests.support.desk import eventually
from tests.support.dovecot import PROGRAM, Dovecot
from tests.support.letters import ANN, DESK, answer, compose
from tests.support.sizes import sized

TOKEN = "a-token-for-the-webhook-only"
UNATTENDED = """format = 1
allow_unattended = true
[mail]
mode = "unattended"
runs_per_sender_per_day = 3
"""


@pytest.fixture
def imap(program, desk):
    with Dovecot(program(*PROGRAM)) as server:
        desk.env |= {
            "IMAP_URL": server.url,
            "SSL_CERT_FILE": server.ca_file,
            "KITEBASE_POLL_SECONDS": "1",
        }
        yield server


def apply_policy(desk, source):
    (desk.home / "policy.toml").write_text(source)
    desk.run("policy", "apply", "policy.toml")


def stored(desk, query):
    return [value for (value,) in desk.sql(query)]


@pytest.mark.parametrize(
    "mode", ["embedded", pytest.param("production", marks=pytest.mark.postgresql)]
)
def test_a_mail_becomes_a_card_and_the_thread_stays_one_ticket(request, desk, imap, smtp, mode):
    if mode == "production":
        desk.env["DATABASE_URL"] = request.getfixturevalue("database_url")
        desk.env["REDIS_URL"] = request.getfixturevalue("redis").url
        desk.worker()
        desk.worker()
    make_admin(desk, "ada")
    ada = desk.start("serve").api("ada")

    imap.deliver(question := compose())
    card = ada.card("KITE-1", "reply_to_customer")
    assert smtp.mails == []
    ada.decide(card)
    ada.finished(card["run"])

    [reply] = smtp.mails
    assert (smtp.recipients, smtp.texts) == ([[ANN]], [card["arguments"]["message"]])
    assert reply["In-Reply-To"] == reply["References"] == question["Message-ID"]

    imap.deliver(answer(reply))
    assert ada.card("KITE-1", "reply_to_customer")["run"] != card["run"]
    messages = ada.get("tickets/KITE-1")["messages"]
    assert [(each["kind"], each["delivery"]) for each in messages] == [
        ("customer", None),
        ("reply", "sent"),
        ("customer", None),
    ]
    assert messages[-1]["body"] == "It still fails."
    assert "Traceback" not in desk.server.log


def test_a_conversation_of_three_people_and_a_teammate_stays_one_ticket(desk, imap, smtp):
    ben, cy, adas = "ben@fern.example", "cy@oak.example", "ada@kitebase.example"
    desk.run("createsuperuser", "--noinput", "--username", "ada", "--email", adas)
    ada = desk.start("serve").api("ada")

    def approve_the_draft():
        card = ada.card("KITE-1", "reply_to_customer")
        ada.decide(card)
        ada.finished(card["run"])
        return smtp.mails[-1]

    imap.deliver(compose(Cc=ben))
    imap.deliver(answer(approve_the_draft(), "Cy has it too.", sender=ben, Cc=f"{ANN}, {cy}"))
    hers = answer(approve_the_draft(), "Try now.", sender=adas, To=ANN, Cc=f"{DESK}, {ben}, {cy}")
    imap.deliver(hers, answer(hers, "Still no luck.", sender=cy, To=adas, Cc=f"{DESK}, {ANN}"))
    approve_the_draft()

    said = [
        (m["kind"], m["sender"] or m["author"], m["body"])
        for m in ada.get("tickets/KITE-1")["messages"]
    ]
    assert [each for each in said if each[1]] == [
        ("customer", ANN, "I can't sign in."),
        ("customer", ben, "Cy has it too."),
        ("reply", "ada", "Try now."),
        ("customer", cy, "Still no luck."),
    ]
    assert smtp.recipients == [[ANN, ben], [ANN, ben, cy], [ANN, ben, cy, adas]]
    assert stored(desk, "SELECT count(*) FROM desk_ticket") == [1]


def test_a_fetch_killed_midway_loses_and_doubles_nothing(desk, imap):
    apply_policy(desk, "format = 1\n[mail]\nstart_runs = false")
    texts = [f"Mail {number}" for number in range(sized(200, short=60))]
    imap.deliver(*map(compose, texts))

    def filed():
        return stored(desk, "SELECT body FROM desk_message ORDER BY id")

    desk.start("serve")
    eventually(filed)
    desk.kill()
    assert 0 < len(filed()) < len(texts)

    desk.start("serve")
    eventually(lambda: texts[-1] in filed())
    assert filed() == texts
    assert imap.count("UNSEEN") == 0


def test_two_auto_responders_cannot_keep_each_other_going(desk, imap, smtp):
    """The desk answers unasked. One sender's responder says what it is, and the other's doesn't."""
    marks = {ANN: {"Auto_Submitted": "auto-replied"}, "bot@rude.example": {}}
    apply_policy(desk, UNATTENDED)
    imap.deliver(*(compose(sender=sender) for sender in marks))
    desk.start("serve")
    responded = []

    def respond_until_quiet():
        for mail in smtp.mails[len(responded) :]:
            responded.append(to := str(mail["To"]))
            imap.deliver(answer(mail, "We got your mail.", sender=to, **marks[to]))
        settled = stored(desk, "SELECT draft FROM desk_mail WHERE state = 'filed' ORDER BY draft")
        return settled == ["capped", "none", "read", "read", "read", "read"]

    eventually(respond_until_quiet)
    eventually(lambda: stored(desk, "SELECT status FROM agent_run") == ["done"] * 4)
    assert sorted(smtp.recipients) == [[ANN]] + [["bot@rude.example"]] * 3


def test_only_the_webhooks_token_is_lent_room_for_a_large_mail(desk):
    desk.env["KITEBASE_MAIL_TOKEN"] = TOKEN
    desk.start("serve")
    mail = compose()
    mail.add_attachment(bytes(3 * 2**20), "application", "pdf", filename="large.pdf")

    def post(token):
        return desk.request(
            "POST", "/api/v1/mail", bytes(mail), {"Authorization": f"Bearer {token}"}
        )

    assert post("wrong").status == 413
    assert post(TOKEN).json["ticket"] == "KITE-1"
    assert stored(desk, "SELECT size FROM desk_attachment") == [3 * 2**20]
