"""Mail for the sample desk: through a form, with people in copy, from a teammate, and spam."""

import tomllib
from email.message import EmailMessage
from importlib.resources import files

from approvals.models import User
from kitebase.desk.mail import inbound, relays
from kitebase.desk.mail.addresses import own_address
from kitebase.desk.models import Mail


def deliver() -> None:
    """Call it in a transaction. It starts no run, since no one has asked to pay for one."""
    bag = tomllib.loads(files(__package__).joinpath("mailbag.toml").read_text("utf-8"))
    relays.name(bag["relay"], by=User.objects.get(username="admin"))
    for headers in bag["mails"]:
        mail = EmailMessage()
        mail.set_content(headers.pop("text"))
        for name, value in headers.items():
            mail[name] = value.format(desk=own_address())
        inbound.receive(bytes(mail), Mail.Road.WEBHOOK)
    Mail.objects.filter(draft=Mail.Draft.WANTED).update(draft=Mail.Draft.NONE)
