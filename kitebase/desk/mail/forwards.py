"""Finds the mail that was forwarded in another's text, by the block of headers above it."""

import re
from dataclasses import dataclass, field

from kitebase.desk.mail import subjects
from kitebase.desk.mail.address_lists import addresses_of, reachable_in
from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.heading import may_be_a_customer
from kitebase.desk.models import MAX_SUBJECT
from kitebase.desk.tickets import File

MOST_FORWARDS = 4
"""One inside another."""
MOST_LINES = 40
"""In a block of headers."""
MOST_TRIES = 200
"""Lines that are tried as the start of one."""

LABELS = {
    "from": "from|von|de|da|van|fra|från|frá|od|de la|lähettäjä|saatja|feladó|šalje|mittente"
    "|nadawca|expeditorul|kimden|gönderen|от|от кого|отправитель|від|від кого|από|מאת|من|dari|từ"
    "|จาก|差出人|送信者|发件人|寄件者|寄件人|보낸사람",
    "to": "to|an|à|a|para|aan|til|till|do|komu|pre|pour|prima|către|adresat|destinatarul|címzett"
    "|vastaanottaja|kime|alıcı|кому|προς|אל|إلى|kepada|đến|tới|ถึง|宛先|收件人|收件者|받는사람"
    "|cc|kopie|kopie (cc)|kopia|kópia|kopi|kopio|copie|copie à|copia|cópia|dw|másolat|bilgi|копия"
    "|копія|κοιν.|עותק|نسخة|สำเนา|抄送|副本|참조",
    "date": "date|sent|datum|gesendet|envoyé|fecha|enviado|enviado el|enviada|enviada em|data"
    "|inviato|verzonden|dato|sendt|skickat|päiväys|päivämäärä|lähetetty|wysłano|wysłane|odesláno"
    "|dátum|elküldve|dată|trimis|tarih|gönderildi|дата|отправлено|надіслано|ημερομηνία|στάλθηκε"
    "|תאריך|נשלח|التاريخ|日時|日付|送信日時|日期|时间|发送时间|寄件日期|날짜|보낸날짜",
    "subject": "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|emne|ämne|aihe|temat"
    "|předmět|predmet|naslov|tárgy|subiect|subiectul|konu|тема|θέμα|נושא|الموضوع|件名|主题|主旨|제목",
    "reply": "reply-to|reply to|antwort an|répondre à|réponse à|responder a|responder para"
    "|rispondi a|antwoord aan|antwoord naar|svar til|svara till|vastaus|vastausosoite"
    "|odpowiedź do|odpowiedź-do|odpověď na|válaszcím|ответ|ответ-кому|返信先|回复|答复|回覆",
}
ROLES = {label.replace(" ", ""): role for role, each in LABELS.items() for label in each.split("|")}
# Some programs make a label bold with stars.
FIELD = re.compile(r"\*{0,2}([^\W\d][^:：*@<>]{0,24})\*{0,2}[:：]\*{0,2}(?!//)(.*)")
DATE = re.compile(r"\d[:.]\d\d\b|(?<!\d)(19|20)\d\d(?!\d)")
DIRECTION = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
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


@dataclass
class _Block:
    end: int
    values: dict[str, str] = field(default_factory=dict)
    """By role."""

    others: list[str] = field(default_factory=list)
    """Lines among them that are no header that we know, and may be someone's words."""


def inline(
    text: str, subject: str, files: list[File], *, to: list[str], depth: int = MOST_FORWARDS
) -> Forward | None:
    """The subject and `to` are those of the mail whose text this is."""
    lines = text.split("\n")
    plain = [DIRECTION.sub("", line).lstrip("> \t").strip() for line in lines]
    title = subjects.without_fwd(subject)
    if not depth or not (found := _first_block(plain, title)):
        return None
    start, block = found
    senders = reachable_in(block.values["from"])
    above = next((at for at in reversed(range(start)) if plain[at]), start)
    has_rule = bool(FORWARD_RULE.fullmatch(plain[above]))
    is_quoted = lines[start].lstrip().startswith(">")
    if not senders:
        return None
    if subjects.is_an_answer(subject):
        # A prefix that is Re in one language and Fwd in another: an answer goes to the sender.
        says_so = subjects.is_a_forward(subject) and senders[0].address not in to
        is_forwarded = says_so or (has_rule and not is_quoted)
    else:
        is_forwarded = has_rule or subjects.is_a_forward(subject)
    if not is_forwarded:
        return None

    comment = lines[: above if has_rule or OTHER_RULE.fullmatch(plain[above]) else start]
    words, below = _unquoted(lines[block.end :]) if is_quoted else (lines[block.end :], [])
    text = "\n".join([*block.others, *words]).strip()
    subject = " ".join(block.values.get("subject", "").split())[:MAX_SUBJECT] or title
    recipients = addresses_of(reachable_in(block.values.get("to", "")))
    return Forward(
        sender=senders[0],
        subject=subject,
        recipients=recipients,
        comment="\n".join(line for line in [*comment, *below] if line.strip() != ">").strip(),
        text=text,
        files=files,
        reply_to=_reply_to(block, senders[0]),
        inner=inline(text, subject, files, to=recipients, depth=depth - 1),
    )


def _first_block(lines: list[str], title: str) -> tuple[int, _Block] | None:
    """Any later one is the history of what was forwarded."""
    starts = [at for at, line in enumerate(lines) if FIELD.match(line)]
    for start in starts[:MOST_TRIES]:
        block = _block_at(lines, start, title)
        roles = block.values.keys()
        # A journey has a From, a To and a Date as well.
        is_a_mails = "subject" in roles or "@" in block.values.get("from", "")
        if "from" in roles and len(roles) > 2 - ("subject" in roles) and is_a_mails:
            return start, block
    return None


def _block_at(lines: list[str], start: int, title: str) -> _Block:
    block, role = _Block(start), ""
    passed: list[str] = []
    near = lines[start : start + MOST_LINES]
    # In HTML, each header may be a paragraph.
    is_spaced = near[1:2] == [""]
    is_known = False
    for at, line in enumerate(near, start):
        if not line:
            if is_spaced:
                continue
            break
        found = FIELD.match(line)
        label = "".join(found[1].lower().split()) if found else ""
        if label not in ROLES and role and _goes_on(block.values[role], line, role, title):
            block.values[role] += f" {line}"
            block.end = at + 1
            continue
        value = found[2].strip() if found else ""
        role = ROLES.get(label, "")
        if found and not role and not is_known:
            role = _by_shape(value, title, block)
        is_known = is_known or (role == "from" and label in ROLES)
        is_repeated = role in block.values and role != "to"
        if is_repeated or (not role and (is_spaced or not block.values)):
            break
        if role:
            block.values[role] = f"{block.values[role]}; {value}" if role in block.values else value
            block.others += passed
            block.end, passed = at + 1, []
        else:
            passed.append(line)
    return block


def _by_shape(value: str, title: str, block: _Block) -> str:
    """What a header is whose label is in a language that we lack. The sender's comes first."""
    if value and subjects.bare(value[:MAX_SUBJECT]) == subjects.bare(title):
        return "subject"
    if "@" in value:
        # After a date, it is a recipient's if the sender was given by name alone.
        is_first = block.values.keys() in ({*()}, {"subject", "date"})
        return "to" if not is_first else "from"
    return "date" if block.values and DATE.search(value) else ""


def _goes_on(value: str, line: str, role: str, title: str) -> bool:
    """Whether the line is the rest of a header that was wrapped."""
    if role == "subject":
        return "".join(f"{value}{line}".split()) in "".join(title.split())
    is_open = value.endswith((",", ";")) or value.count("<") > value.count(">") or not value
    is_an_address = line.endswith((">", ">,", ">;", "]")) and not FIELD.match(line)
    return role != "date" and "@" in line and (is_open or is_an_address)


def _unquoted(lines: list[str]) -> tuple[list[str], list[str]]:
    """The quoted lines without their marks, and those that were typed under them."""
    end = max((at + 1 for at, line in enumerate(lines) if line.startswith(">")), default=len(lines))
    return [re.sub(r"\A> ?", "", line) for line in lines[:end]], lines[end:]


def _reply_to(block: _Block, sender: Person) -> Person | None:
    people = reachable_in(block.values.get("reply", ""))
    is_another = people and sender.address not in addresses_of(people)
    return people[0] if is_another and may_be_a_customer(people[0].address) else None
