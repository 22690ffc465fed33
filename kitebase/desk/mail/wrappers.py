"""Shows what is wrapped up in a mail's files: a signed text, a winmail.dat, an invitation."""

import subprocess
import sys
from collections import deque
from email.message import MIMEPart

import webencodings

from approvals.plumbing.errors import Invalid
from kitebase.desk.mail import mime, opener
from kitebase.desk.mail.charsets import readable
from kitebase.desk.tickets import File

MOST_OPENED = 4
PATIENCE = 120
"""Seconds by the clock. The opener limits its own processor time, to far less."""
BY_TYPE = {
    **dict.fromkeys(["application/pkcs7-mime", "application/x-pkcs7-mime"], "signed"),
    **dict.fromkeys(["application/ms-tnef", "application/vnd.ms-tnef"], "winmail"),
    **dict.fromkeys(["text/calendar", "application/ics"], "invitation"),
}
BY_ENDING = {"smime.p7m": "signed", "winmail.dat": "winmail", ".ics": "invitation"}
NAMELESS = ("smime", "attachment")
NOT_OPENED = {
    "signed": "[Its signed or encrypted part could not be opened, and is attached.]",
    "winmail": "[Its winmail.dat could not be opened, and is attached.]",
    "invitation": "[A calendar file could not be opened, and is attached.]",
}
PGP = b"-----BEGIN PGP MESSAGE-----"


def contents_of(mail: MIMEPart) -> tuple[bytes, list[File]]:
    """Its text, in UTF-8, and its files. One that can't be opened stays, and the text says so."""
    text, found = mime.contents_of(mail)
    texts, files, waiting, tries = [text], [], deque(found), MOST_OPENED
    while waiting:
        file = waiting.popleft()
        if not (kind := _kind_of(file)):
            files.append(file)
            continue
        inner = _opened(kind, file.content) if tries else None
        # A failure may have taken all of its time, so there is no second.
        tries = tries - 1 if inner else 0
        if inner is None or kind == "invitation":
            files.append(file)
        words, more = inner or (NOT_OPENED[kind].encode(), [])
        # Outlook sends its text twice, and Google its invitation.
        is_new = len(words) > mime.PIECE or mime.news_in(words, beside=text)
        if is_new and words not in texts:
            # What follows a mail's quoted history would be folded away with it.
            texts.insert(len(texts) if inner and kind != "invitation" else -1, words)
        # What the opener gives back unopened is encrypted.
        (files if words == opener.ENCRYPTED.encode() else waiting).extend(more)
    if mail.get_content_type() == "multipart/encrypted" or text.startswith(PGP):
        texts.insert(0, opener.ENCRYPTED.encode())
    return b"\n\n".join(filter(None, texts)), files


def _kind_of(file: File) -> str:
    by_name = (kind for ending, kind in BY_ENDING.items() if file.name.lower().endswith(ending))
    kind = BY_TYPE.get(file.content_type) or next(by_name, "")
    # With a name of its own, such as invoice.pdf.p7m, it is a signed document and not the mail.
    is_document = kind == "signed" and file.name.lower().partition(".")[0] not in NAMELESS
    return "" if is_document else kind


def _opened(kind: str, content: bytes) -> tuple[bytes, list[File]] | None:
    if kind == "invitation":
        content = webencodings.decode(*readable(content))[0].encode()
    # With -P, neither the script's folder nor the current one can stand in for a library.
    command = [sys.executable, "-P", opener.__file__, kind]
    try:
        done = subprocess.run(
            command,
            input=content,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=PATIENCE,
            check=True,
        )
        return mime.contents_of(mime.parse(done.stdout))
    except (subprocess.SubprocessError, Invalid):
        return None
