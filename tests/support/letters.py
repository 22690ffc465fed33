"""Writes mail as a customer's program would."""

from email.message import EmailMessage
from email.policy import SMTP
from email.utils import make_msgid

ANN = "ann@fern.example"
DESK = "support@kitebase.example"


def compose(text="I can't sign in.", *, sender=ANN, subject="Locked out", **headers):
    """Further headers are given as In_Reply_To="..."."""
    mail = EmailMessage(SMTP)
    fields = {"From": sender, "To": DESK, "Subject": subject}
    fields["Message-ID"] = headers.pop("Message_ID", make_msgid(domain="fern.example"))
    for name, value in (fields | headers).items():
        if value is not None:
            mail[name.replace("_", "-")] = value
    mail.set_content(text)
    return mail


def answer(mail, text="It still fails.", **headers):
    quoted = "".join(f"> {line}\n" for line in mail.get_content().splitlines())
    thread = {
        "subject": f"Re: {mail['Subject'].removeprefix('Re: ')}",
        "In_Reply_To": mail["Message-ID"],
        "References": f"{mail.get('References', '')} {mail['Message-ID']}".strip(),
    }
    history = f"On Mon, 5 Oct 2026 at 09:14, {mail['From']} wrote:\n{quoted}"
    return compose(f"{text}\n\n{history}", **thread | headers)


def report(mail, action="failed"):
    """A delivery report, which returns the mail's headers and names it nowhere else."""
    returned = "".join(f"{name}: {value}\n" for name, value in mail.items())
    return f"""From: Mail Delivery System <MAILER-DAEMON@relay.example>
Subject: Delivery report
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b

The mailbox is full. Ask boss@elsewhere.example.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; relay.example

Final-Recipient: rfc822; {mail["To"]}
Action: {action}

--b
Content-Type: text/rfc822-headers

{returned}
--b--
""".encode()
