"""Finds the mail that was forwarded in another's text, by the block of headers above it."""

import re
from dataclasses import dataclass
from textwrap import dedent

from kitebase.desk.mail import header_blocks, subjects
from kitebase.desk.mail.address_lists import addresses_of, reachable_in
from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.heading import may_be_a_customer
from kitebase.desk.models import MAX_SUBJECT
from kitebase.desk.tickets import File

MOST_FORWARDS = 4
"""One inside another."""

FORWARD_RULE = re.compile(
    r"-{2,}+(?=.{0,150}-\Z).*(forward|weitergeleitet|transféré|transmis|reenviado|encaminhada"
    r"|inoltrato|doorgestuurd|videresend|vidarebefordr|välitetty|edelleenlähetetty|przekazan"
    r"|p[řr]eposlan|továbbított|proslije|redirec|[iİ]letil|перес[ыл]|перенаправл|προωθ|転送|转发"
    r"|轉寄|전달).*"
    r"|(begin forwarded message|anfang der weitergeleiteten (nachricht|e.mail)"
    r"|début du message (réexpédié|transféré)|inicio del mensaje reenviado"
    r"|inizio messaggio inoltrato|início da mensagem (re)?encaminhada|begin doorgestuurd bericht"
    r"|start på videresendt besked|videresendt melding|vidarebefordrat (mejl|brev)"
    r"|välitetty viesti alkaa|początek przekazywanej wiadomości|začátek přeposílané zprávy"
    r"|начало переадресованного (сообщения|письма)|転送されたメッセージ|下面是被转发的邮件) ?[:：]",
    re.IGNORECASE,
)
# These stand above a reply's history too.
OTHER_RULE = re.compile(
    r"[-_=—]{3,}|-{2,}+(?=.{0,60}-\Z).*(origin|ursprüng|oorspronk|исходн|元の|原始|원본).*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Forward:
    sender: Person
    subject: str
    recipients: list[str]
    comment: str
    """What the person who forwarded it typed."""

    text: str
    files: list[File]
    reply_to: Person | None = None
    inner: "Forward | None" = None
    """What it forwards in its turn."""


def inline(
    text: str, subject: str, files: list[File], *, to: list[str], depth: int = MOST_FORWARDS
) -> Forward | None:
    """The subject and `to` are those of the mail whose text this is."""
    title = subjects.without_fwd(subject)
    lines = header_blocks.lines_of(text, title)
    block = header_blocks.first_in(lines, title) if depth else None
    if not block or not (senders := reachable_in(block.values["from"])):
        return None
    comment = _trimmed(lines[: block.start])
    above = header_blocks.plain(comment[-1]) if comment else ""
    has_rule = bool(FORWARD_RULE.fullmatch(above))
    is_quoted = lines[block.start].startswith(">")
    if subjects.is_an_answer(subject):
        # A prefix that is Re in one language and Fwd in another: an answer goes to the sender.
        says_so = subjects.is_a_forward(subject) and senders[0].address not in to
        is_forwarded = says_so or (has_rule and not is_quoted)
    else:
        is_forwarded = has_rule or subjects.is_a_forward(subject)
    if not is_forwarded:
        return None

    if has_rule or OTHER_RULE.fullmatch(above):
        comment = _trimmed(comment[:-1])
    rest = lines[block.end :]
    # Proton Mail quotes the text, and not the headers above it.
    has_marks = is_quoted or all(line.startswith(">") for line in rest if line.strip())
    words, below = _unquoted(rest) if has_marks else (rest, [])
    text = dedent("\n".join([*block.others, *words])).strip()
    subject = " ".join(block.values.get("subject", "").split())[:MAX_SUBJECT] or title
    recipients = addresses_of(reachable_in(block.values.get("to", "")))
    return Forward(
        sender=senders[0],
        subject=subject,
        recipients=recipients,
        comment="\n\n".join("\n".join(each).strip() for each in (comment, below)).strip(),
        text=text,
        files=files,
        reply_to=_reply_to(block.values.get("reply", ""), senders[0]),
        inner=inline(text, subject, files, to=recipients, depth=depth - 1),
    )


def _trimmed(lines: list[str]) -> list[str]:
    """Without the lines at the end that are empty, or only a quote's mark."""
    while lines and not header_blocks.plain(lines[-1]):
        lines.pop()
    return lines


def _unquoted(lines: list[str]) -> tuple[list[str], list[str]]:
    """The quoted lines without their marks, and those that were typed under them."""
    end = max((at + 1 for at, line in enumerate(lines) if line.startswith(">")), default=len(lines))
    return [re.sub(r"\A> ?", "", line) for line in lines[:end]], lines[end:]


def _reply_to(line: str, sender: Person) -> Person | None:
    people = reachable_in(line)
    is_another = people and sender.address not in addresses_of(people)
    return people[0] if is_another and may_be_a_customer(people[0].address) else None
