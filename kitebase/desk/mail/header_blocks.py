"""Reads the From, Date and Subject lines that a mail program writes above another mail's text."""

import re
from dataclasses import dataclass, field
from itertools import islice

from kitebase.desk.mail import subjects
from kitebase.desk.models import MAX_SUBJECT

MOST_LINES = 40
"""In one block."""
MOST_TRIES = 200
"""Lines that are tried as the start of one."""

LABELS = {
    "from": "from|von|de|da|van|fra|från|frá|od|de la|lähettäjä|saatja|feladó|šalje|mittente"
    "|nadawca|expeditorul|kimden|gönderen|от|от кого|отправитель|від|від кого|από|מאת|من|dari|từ"
    "|จาก|差出人|送信元|送信者|发件人|寄件者|寄件人|보낸사람",
    "to": "to|an|à|a|para|aan|til|till|do|komu|pre|pour|prima|către|adresat|destinatarul|címzett"
    "|vastaanottaja|kime|alıcı|кому|προς|אל|إلى|kepada|đến|tới|ถึง|宛先|送信先|收件人|收件者|받는사람"
    "|cc|kopie|kopie (cc)|kopia|kópia|kopi|kopio|copie|copie à|copia|cópia|dw|másolat|bilgi|копия"
    "|копія|κοιν.|עותק|نسخة|สำเนา|抄送|副本|참조",
    "date": "date|sent|datum|gesendet|envoyé|fecha|enviado|enviado el|enviada|enviada em|data"
    "|inviato|verzonden|dato|sendt|skickat|päiväys|päivämäärä|lähetetty|wysłano|wysłane|odesláno"
    "|dátum|elküldve|dată|trimis|tarih|gönderildi|дата|отправлено|надіслано|ημερομηνία|στάλθηκε"
    "|תאריך|נשלח|التاريخ|日時|日付|送信日時|日期|时间|发送时间|寄件日期|날짜|보낸날짜"
    "|enviadas|poslano|odoslané|saadetud|kuupäev|dikirim|tanggal|đã gửi|ngày|ส่ง|วันที่|تم الإرسال",
    "subject": "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|emne|ämne|aihe|temat"
    "|předmět|predmet|naslov|tárgy|subiect|subiectul|konu|тема|θέμα|נושא|الموضوع|件名|主题|主旨|제목"
    "|zadeva|teema|efni|subjek|perihal|chủ đề|tiêu đề|เรื่อง|หัวเรื่อง",
    "reply": "reply-to|reply to|antwort an|répondre à|réponse à|responder a|responder para"
    "|rispondi a|antwoord aan|antwoord naar|svar til|svara till|vastaus|vastausosoite"
    "|odpowiedź do|odpowiedź-do|odpověď na|válaszcím|ответ|ответ-кому|返信先|回复|答复|回覆",
}
ROLES = {label.replace(" ", ""): role for role, each in LABELS.items() for label in each.split("|")}
# Some programs make a label bold with stars.
FIELD = re.compile(r"\*{0,2}([^\W\d][^:：*@<>]{0,24})\*{0,2}[:：]\*{0,2}(?!//)(.*)")
DATE = re.compile(r"\d[:.]\d\d\b|(?<!\d)(19|20)\d\d(?!\d)")
DIRECTION = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
# One sentence stands instead above an indented text in Outlook for Mac, and under Yandex's rule.
SENTENCE = re.compile(r'.{0,100}?(["«„].{1,100}["»”]) ?(<[^<>]{3,300}>+).{0,100}:')

# Yahoo and Samsung Mail run the rule and all of the headers together.
CAPITALS = {
    role: "|".join(re.escape(label.capitalize()) for label in each.split("|"))
    for role, each in LABELS.items()
}
RUN_ON = re.compile(rf"(?<!-)(-{{4,}}+[^-\n]{{1,40}}-{{4,}}+) ?((?:{CAPITALS['from']}) ?:.*)")
LABEL = re.compile(rf"((?:CC|{'|'.join(CAPITALS.values())})\s?:)")
SUBJECT_LABEL = re.compile(rf"((?:{CAPITALS['subject']})\s?:) *")


@dataclass
class Block:
    start: int
    end: int
    values: dict[str, str] = field(default_factory=dict)
    """By role, as in `LABELS`."""

    others: list[str] = field(default_factory=list)
    """Lines among them that are no header that we know, and may be someone's words."""


def plain(line: str) -> str:
    return DIRECTION.sub("", line).lstrip("> \t").strip()


def lines_of(text: str, title: str) -> list[str]:
    """With each header on a line of its own. `title` is the subject that the block may give."""

    def apart(found: re.Match[str]) -> str:
        headers, *subject = SUBJECT_LABEL.split(found[2], maxsplit=1)
        if not subject:
            return found[0]
        label, rest = subject
        # Nothing but the title tells where the subject ends and the text begins.
        ending = (
            f"{label} {title}\n\n{rest[len(title) :]}" if rest.startswith(title) else f"\n{rest}"
        )
        return "\n".join(["", found[1], LABEL.sub(r"\n\1", headers).strip(), ending])

    return RUN_ON.sub(apart, text, count=1).split("\n")


def first_in(lines: list[str], title: str) -> Block | None:
    starts = (at for at, line in enumerate(lines) if ":" in line or "：" in line)
    for start in islice(starts, MOST_TRIES):
        near = lines[start : start + MOST_LINES]
        said = SENTENCE.fullmatch(near[0].strip())
        if said and ("".join(near[1:3]).startswith("    ") or lines[start - 1].startswith("--")):
            return Block(start, start + 1, {"from": f'"{said[1][1:-1]}" {said[2]}'})
        block = _block_at(start, near, title)
        values = block.values
        # A journey has a From, a To and a Date as well, but neither a subject nor an address.
        is_a_mails = "subject" in values or (len(values) > 2 and "@" in values.get("from", ""))
        if "from" in values and is_a_mails:
            return block
    return None


def _block_at(start: int, lines: list[str], title: str) -> Block:
    block, role = Block(start, start), ""
    labels: set[str] = set()
    passed: list[str] = []
    # In HTML, each header may be a paragraph.
    is_spaced = not plain("".join(lines[1:2]))
    for at, line in enumerate(map(plain, lines), start):
        found = FIELD.match(line)
        label, value = ("".join(found[1].lower().split()), found[2].strip()) if found else ("", "")
        if role and label not in ROLES and _goes_on(block.values[role], line, role, title):
            block.values[role] += f" {line}"
            block.end = at + 1
            continue
        is_foreign = not any(ROLES.get(each) == "from" for each in labels)
        role = ROLES.get(label) or (_by_shape(value, title, block) if is_foreign else "")
        if not line and (is_spaced or _subject_follows(lines[at - start + 1 :], block, title)):
            continue
        if not role and line and block.values and not is_spaced:
            passed.append(line)
            continue
        is_repeated = label in labels or (role in block.values and role != "to")
        first = next(iter(block.values), role)
        if first in ("to", "reply") or (is_repeated and first != "from"):
            # Someone typed the first line, just above the headers.
            return Block(start, start)
        if not role or is_repeated:
            break
        labels.add(label)
        block.values[role] = f"{block.values[role]}; {value}" if role in block.values else value
        block.others += passed
        block.end, passed = at + 1, []
    return block


def _subject_follows(lines: list[str], block: Block, title: str) -> bool:
    """QQ Mail leaves an empty line above it."""
    found = FIELD.match(plain("".join(lines[:1])))
    return bool(found and "subject" not in block.values and found[2].strip() == title)


def _by_shape(value: str, title: str, block: Block) -> str:
    """What a header is whose label is in a language that we lack."""
    if value and subjects.bare(value[:MAX_SUBJECT]) == subjects.bare(title):
        return "subject"
    if "@" in value:
        # The sender comes first, or after the subject and the date as in Thunderbird.
        return "from" if set(block.values) in (set(), {"subject", "date"}) else "to"
    return "date" if block.values and DATE.search(value) else ""


def _goes_on(value: str, line: str, role: str, title: str) -> bool:
    """Whether the line is the rest of a header that was wrapped."""
    if role == "subject":
        return bool(line) and "".join(f"{value}{line}".split()) in "".join(title.split())
    is_open = value.endswith((",", ";")) or value.count("<") > value.count(">") or not value
    is_an_address = line.endswith((">", ">,", ">;", "]")) and not FIELD.match(line)
    return role != "date" and "@" in line and (is_open or is_an_address)
