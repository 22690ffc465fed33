"""Turns a signed mail, a winmail.dat or an invitation into plain MIME, in a process of its own.

A few bytes from a stranger can keep these formats' libraries busy for hours, so this runs under
limits of time and memory. It imports nothing of the desk, and only the library that it needs.
"""

import mimetypes
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from email.message import MIMEPart
from typing import Any

MIB = 2**20
ENCRYPTED = "[This mail is encrypted, so it can't be read here.]"
HEADINGS = {"CANCEL": "Cancelled invitation", "REPLY": "Answer to an invitation"}


def signed(content: bytes) -> bytes:
    """The signature is not checked."""
    from asn1crypto.cms import ContentInfo

    outer = ContentInfo.load(content)
    if outer["content_type"].native == "signed_data":
        return bytes(outer["content"]["encap_content_info"]["content"].native)
    if "enveloped" not in outer["content_type"].native:
        raise ValueError("It is neither signed nor encrypted.")
    mail = _part(ENCRYPTED)
    _attach(mail, "smime.p7m", content)
    return bytes(mail)


def winmail(content: bytes) -> bytes:
    from striprtf.striprtf import rtf_to_text
    from tnefparse import TNEF

    packed = TNEF(content, do_checksum=False)
    if body := packed.htmlbody or packed.body:
        text = (
            body if isinstance(body, str) else body.decode(packed.codepage or "cp1252", "replace")
        )
    else:
        text = rtf_to_text((packed.rtfbody or b"").decode("latin-1"), errors="replace")
    mail = _part(text.strip("\0"), "html" if packed.htmlbody else "plain")
    for file in packed.attachments:
        _attach(mail, _name_of(file), file.data)
    return bytes(mail)


def invitation(content: bytes) -> bytes:
    from icalendar import Calendar

    calendar = Calendar.from_ical(content)
    heading = HEADINGS.get(str(calendar.get("METHOD")).upper(), "Invitation")
    events = ("\n".join(_describe(event, heading)) for event in calendar.walk("VEVENT"))
    return bytes(_part("\n\n".join(events)))


def _describe(event: Any, heading: str) -> Iterator[str]:
    yield f"{heading}: {event.get('SUMMARY', '(no title)')}"
    if "DTSTART" in event:
        yield f"When: {_when(event.start, event.end)}{', repeating' * ('RRULE' in event)}"
    if place := event.get("LOCATION"):
        yield f"Where: {place}"
    if description := str(event.get("DESCRIPTION", "")).strip():
        yield f"\n{description}"


def _when(start: date, end: date) -> str:
    if not isinstance(start, datetime):
        # The end of an event of whole days is the day after it.
        last = max(start, end - timedelta(days=1))
        return " to ".join(dict.fromkeys(f"{day.day} {day:%B %Y}" for day in (start, last)))
    same_day = isinstance(end, datetime) and end.date() == start.date()
    until = f"{end:%H:%M}" if same_day else f"{end.day} {end:%B %Y, %H:%M}"
    return f"{start.day} {start:%B %Y, %H:%M} to {until} {start:%Z}".strip()


def _name_of(file: Any) -> str:
    try:
        return str(file.long_filename()).strip("\0")
    except UnicodeError:
        # The library reads an old, short name as UTF-8.
        return str(file._name.decode(file.codepage or "cp1252", "replace")).strip("\0")


def _part(text: str, subtype: str = "plain") -> MIMEPart:
    part = MIMEPart()
    part.set_content(text, subtype=subtype, cte="base64")
    return part


def _attach(mail: MIMEPart, name: str, content: bytes) -> None:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    # Bytes can't be given as a mail, and a name is one line.
    maintype, subtype = kind.replace("message/", "application/").split("/")
    filename = " ".join(name.split()) or "attachment"
    mail.add_attachment(content, maintype, subtype, filename=filename)


FORMATS: dict[str, Callable[[bytes], bytes]] = {
    each.__name__: each for each in (signed, winmail, invitation)
}

if __name__ == "__main__":
    import resource

    given = sys.stdin.buffer.read()
    seconds, memory = 3 + len(given) // (4 * MIB), 300 * MIB + 12 * len(given)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    # macOS refuses this one.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    sys.stdout.buffer.write(FORMATS[sys.argv[1]](given))
