"""What mail programs, gateways and lists put before a subject."""

import re

RE = (
    "re|aw|sv|vs|antw|antwort|odp|odg|res|r|rif|vá|válasz|ynt|atb|bls|trả lời|απ|σχετ|отв|ответ"
    "|відп|השב|תשובה|رد|پاسخ|ตอบกลับ|回复|答复|回覆|答覆|返信|회신|답장"
)
# VS is Re in Finnish, and Fwd in Danish and Norwegian.
FWD = (
    r"fwd?|wg|tr|rv|enc|vb|vl|vs|pd|i|fs|doorst|redir\.?|videresend|továbbítás|[iİ]lt|trs"
    "|chuyển tiếp|πρθ|пересл|הועבר|إعادة توجيه|ส่งต่อ|转发|轉寄|轉發|転送|전달"
)
OUTSIDE = (
    r"(?:ext|extern(?:al|e|o|a|t)?|esterno|ekstern|ulkoinen|zewnętrzn[ay]|внешнее|外部|외부"
    r"|(?:possible |suspected )?spam\??|bulk|caution|suspicious)"
    r"(?: (?:e-?mail|mail|sender|message))?"
)
GATEWAY = rf"(?:[\[(<{{【*]{{1,5}} ?{OUTSIDE} ?[\])>}}】*]{{1,5}} ?:?|{OUTSIDE} ?:) *"
TAG = rf"(?:{GATEWAY}|\[[^\[\]]{{1,60}}\] *)"
COLON = r"(?:\[\d+\]|\(\d+\))? ?[:：] *"

REPLY = re.compile(rf"(?:{TAG}*+(?:{RE}){COLON})+", re.IGNORECASE)
FORWARD = re.compile(rf"(?:\[(?=fwd?:)|(?:(?!\[fwd?:){TAG})*+)(?:{FWD}){COLON}", re.IGNORECASE)
TAGS = re.compile(rf"{TAG}*", re.IGNORECASE)
GATEWAYS = re.compile(rf"(?:{GATEWAY})*", re.IGNORECASE)
# A tag with a number in it may be all that tells one order's mail from another's.
LISTS = re.compile(rf"\A(?:{GATEWAY}|\[[^\[\]\d]{{1,60}}\] *)+|{GATEWAY}\Z", re.IGNORECASE)


def is_an_answer(subject: str) -> bool:
    return bool(REPLY.match(subject))


def is_a_forward(subject: str) -> bool:
    return bool(FORWARD.match(subject))


def without_re(subject: str) -> str:
    return _after(GATEWAYS, _after(REPLY, subject))


def without_fwd(subject: str) -> str:
    rest = _after(FORWARD, subject)
    return rest.removesuffix("]") if subject.lower().startswith(("[fw:", "[fwd:")) else rest


def without_tags(subject: str) -> str:
    return _after(TAGS, subject)


def bare(subject: str) -> str:
    """The same for a mail and for its answers."""
    rest = without_re(" ".join(subject.split()))
    return (LISTS.sub("", rest).strip() or rest).casefold()


def _after(prefix: re.Pattern[str], subject: str) -> str:
    found = prefix.match(subject)
    return subject[found.end() if found else 0 :]
