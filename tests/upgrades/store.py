"""Stores a release's desks, exports and public names: `python -m tests.upgrades.store VERSION`.

It needs `pg_dump`, and a PostgreSQL server in TEST_DATABASE_URL. A release is stored once and its
files never change, since they stand for real desks.
"""

import argparse
import os
import re
import tempfile
from email.message import EmailMessage
from pathlib import Path

from tests.support.billing import BillingServer
from tests.support.desk import KITEBASE, Desk, eventually
from tests.support.services import fresh_database
from tests.support.smtp import MailServer
from tests.upgrades import dumps, releases

FIRST_POLICY = 'format = 1\nexpires_after = "12h"\n'
SECOND_POLICY = """\
format = 1
expires_after = "48h"
escalate_after = "12h"
currency = "USD"
allow_unattended = false

[budget]
steps = 12
cards = 5
seconds = 300
usd = 0.50
usd_per_day = 50

[outgoing]
domains = ["kitebase.example"]
contacts = ["help@courier.example"]
link_hosts = ["status.example"]
hide_notes = ["unattended"]

[mail]
start_runs = false

[tools.reply_to_customer]
max_per_run = 2

[[rule]]
name = "small-refunds"
tool = "issue_refund"
when = "amount <= 5 and amount + refunded_last_30_days <= 20"
verdict = "run"
spot_check = 0.1

[[rule]]
name = "large-refunds"
tool = "issue_refund"
when = "amount + refunded_last_30_days > 500"
verdict = "ask"
approvers = "manager"
approvals = 2

[[rule]]
name = "no-closing"
tool = "set_status"
when = "status == 'closed'"
verdict = "block"
reason = "Mark it solved instead."
"""

# No policy lets a card wait for years, and these must. The reply is due whatever the clock says.
FOR_KEEPING = """
DELETE FROM kitebase_token;
UPDATE approvals_proposal SET expires_at = '2999-01-01 00:00:00',
    escalates_at = '2998-01-01 00:00:00' WHERE status = 'pending';
UPDATE approvals_proposal SET due_at = '2000-01-01 00:00:00' WHERE status = 'approved';
"""


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.upgrades.store", description=__doc__)
    parser.add_argument("version", help="Such as 0.2.0. It names the new folder.")
    parser.add_argument(
        "--command", type=Path, default=KITEBASE, help="The path of that release's `kitebase`."
    )
    options = parser.parse_args()
    folder, command = releases.FOLDER / options.version, options.command.absolute()
    if not re.fullmatch(r"\d+(\.\w+)+", options.version):
        parser.error("The version must look like 0.2.0.")
    if folder.exists():
        parser.error(f"{options.version} is stored already, and its files stand for real desks.")
    if not command.is_file():
        parser.error(f"There is no command at {command}.")
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        parser.error("Name a PostgreSQL server in TEST_DATABASE_URL.")

    with tempfile.TemporaryDirectory() as home, Desk(home, command=command) as desk:
        files = {"names.txt": releases.public_names(desk)}
    with fresh_database(server) as url:
        files |= stored_desk(command) | stored_desk(command, DATABASE_URL=url)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    print(f"Stored {folder}")


def stored_desk(command, **env):
    """The text of each of its files, by name."""
    with (
        tempfile.TemporaryDirectory() as home,
        MailServer() as smtp,
        BillingServer() as billing,
        releases.connected_desk(home, smtp, billing, command=command, **env) as desk,
    ):
        set_up(desk)
        sam = desk.api("sam")
        receive_an_attachment(desk)
        answer_and_erase_a_customer(desk, sam)
        pause_a_run(sam)
        half_approve_a_refund(sam, desk.api("priya"))
        queue_a_reply(sam, smtp)
        assert desk.stop() == 0

        dumps.execute(desk, FOR_KEEPING)
        desk.run("verify_audit")
        files = {
            "policy-1.toml": desk.run("policy", "show", 1).stdout,
            "policy-2.toml": desk.run("policy", "show", 2).stdout,
            "tickets.jsonl": desk.run("export_tickets").stdout,
            "audit.jsonl": desk.run("export_audit").stdout,
            "desk.sql": dumps.dump(desk),
        }
        return {f"{dumps.vendor(desk)}/{name}": text for name, text in files.items()}


def set_up(desk):
    desk.start("serve")
    desk.run("shell", "--command", "from kitebase.demo import sample; sample.load()")
    for policy in (FIRST_POLICY, SECOND_POLICY):
        (desk.home / "policy.toml").write_text(policy)
        desk.run("policy", "apply", "policy.toml", "--by", "admin", "--reason", "Our own rules.")


def receive_an_attachment(desk):
    mail = EmailMessage()
    mail["From"], mail["To"] = "Noor Rahimi <noor@larkspur.example>", "support@kitebase.example"
    mail["Subject"], mail["Message-ID"] = "The app crashes", "<crash@larkspur.example>"
    mail.set_content("It crashes as it opens. The report is attached.")
    mail.add_attachment(releases.ATTACHMENT, "application", "octet-stream", filename="crash.bin")
    headers = {"Authorization": f"Bearer {releases.MAIL_TOKEN}", "Content-Type": "message/rfc822"}
    answer = desk.request("POST", "/api/v1/mail", bytes(mail), headers)
    assert answer.json["ticket"] == releases.ATTACHED, answer.text


def answer_and_erase_a_customer(desk, sam):
    run = sam.post("runs", ticket=releases.ERASED, request="Reply to the customer.")
    sam.decide(sam.card(releases.ERASED, "reply_to_customer"))
    assert sam.finished(run["id"])["status"] == "done"
    desk.run("erase_customer", "tomasz@wrona.example", "--yes")


def pause_a_run(sam):
    request = "Take this over from priya: assign it to me and update the customer."
    sam.post("runs", ticket=releases.PAUSED, request=request)
    sam.decide(sam.card(releases.PAUSED, "assign_ticket"))
    sam.card(releases.PAUSED, "reply_to_customer")


def half_approve_a_refund(sam, priya):
    sam.post("runs", ticket=releases.REFUNDED, request="Refund $600 of o_7.")
    card = priya.decide(sam.card(releases.REFUNDED, "issue_refund"))
    assert (card["status"], card["approvals_needed"]) == ("pending", 2)


def queue_a_reply(sam, smtp):
    """It comes last, so that the desk stops before the reply runs out of attempts."""
    refusals = 100
    smtp.answers = ["451 Try again later"] * refusals
    sam.post("runs", ticket=releases.QUEUED, request="Reply to the customer.")
    sam.decide(sam.card(releases.QUEUED, "reply_to_customer"))
    eventually(lambda: len(smtp.answers) < refusals)
    assert sam.get(f"tickets/{releases.QUEUED}")["messages"][-1]["delivery"] == "queued"


if __name__ == "__main__":
    main()
