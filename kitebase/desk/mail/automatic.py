"""Tells the mail that a person wrote from auto-replies, bounces and other machines' mail."""

import re
from email.message import MIMEPart

from kitebase.desk.mail.addresses import own_address
from kitebase.desk.mail.mime import children, contents_of, header
from kitebase.desk.models import Mail

Nature = Mail.Nature

AUTO_REPLY = {
    "Auto-Submitted": r"auto-replied",
    "Precedence": r"auto[_-]reply",
    "X-Apple-Action": r"vacation",
    "X-Autoreply": r"(?!no\b).",
    "X-Autorespond": r".",
    "Subject": r"(auto(matic|mated)?[ -]?(reply|response)|out of (the )?office( autoreply)?) ?:",
}
# Not "Precedence: list", nor a lesser X-Auto-Response-Suppress: groups add those to people's mail.
AUTOMATIC = {
    "Auto-Submitted": r"(?!no\b|auto-forwarded).",
    "Content-Type": r"multipart/report",
    "Precedence": r"bulk|junk",
    "Return-Path": r"< ?>",
    "X-Auto-Response-Suppress": r"all\b",
}
NO_REPLY = re.compile(r"(no|do[._-]?not)[._-]?reply\b")
DELAYED = re.compile(r"delay|warning|not yet", re.IGNORECASE)
ACTION = re.compile(r"^action: *(\w+)", re.IGNORECASE | re.MULTILINE)
REPORTS = ("message/delivery-status", "message/global-delivery-status")


def nature_of(mail: MIMEPart, sender: str) -> Nature:
    if actions := _reported_actions(mail):
        if "failed" in actions:
            return Nature.BOUNCE
        return Nature.DELAY if "delayed" in actions else Nature.AUTOMATIC
    if "X-Failed-Recipients" in mail:
        return Nature.BOUNCE
    if _has_any(mail, AUTO_REPLY) and not sender.startswith("mailer-daemon@"):
        return Nature.AUTO_REPLY
    is_automatic = _has_any(mail, AUTOMATIC)
    if sender.startswith("mailer-daemon@") or (is_automatic and sender.startswith("postmaster@")):
        return Nature.DELAY if DELAYED.search(header(mail, "Subject")) else Nature.BOUNCE
    has_looped = own_address() in (sender, header(mail, "X-Loop").lower())
    is_automatic = is_automatic or has_looped or bool(NO_REPLY.match(sender))
    return Nature.AUTOMATIC if is_automatic else Nature.PERSONAL


def _has_any(mail: MIMEPart, signs: dict[str, str]) -> bool:
    return any(re.match(sign, header(mail, name), re.IGNORECASE) for name, sign in signs.items())


def _reported_actions(mail: MIMEPart) -> set[str]:
    """What a delivery report says of each recipient. One that a person attached doesn't count."""
    if mail.get_content_type() != "multipart/report":
        return set()
    reports = [part for part in children(mail) if part.get_content_type() in REPORTS]
    blocks = [block for report in reports for block in children(report)]
    # In the global kind, and in a faulty one, some fields are parsed as a block's text.
    fields = (
        f"Action: {header(block, 'Action')}\n{contents_of(block)[0].decode()}" for block in blocks
    )
    return {found[1].lower() for text in fields for found in ACTION.finditer(text)}
