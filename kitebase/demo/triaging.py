"""How the offline stand-in sorts a ticket: by a few words, where a model would understand it."""

import re
from typing import Any

from kitebase.demo import drafts
from kitebase.demo.turns import Brief, Call, Ticket

PRIORITIES = {
    "urgent": (
        r"\b(malware|malicious|ransomware|phishing|breach(ed)?|hacked|compromised|leaked|outage"
        r"|data loss|(is|are) down)\b"
    ),
    "high": r"\b(locked out|(can'?t|cannot) (sign|log|get) ?(in|past)|charged twice|urgent|asap)\b",
    "low": r"\b(no (rush|hurry)|feature request|suggestion|just curious)\b",
}
SPAM = re.compile(r"\b(seo|backlinks?|guest posts?|casino|lottery|you have won|viagra)\b")
# What else a mail may say, if it is about a topic that has one of these words in its name.
SUBJECTS = (
    "billing invoice receipt charged payment vat subscription yearly",
    "account sign-in login sign password sso locked two-factor 2fa",
    "orders order shipping delivery refund damaged parcel",
    "security abuse malware malicious phishing breach hacked leaked",
    "bugs bug error crash broken fails twice",
)
SCRIPTS = {
    "ja": "[ぁ-ヿ]",
    "ko": "[가-힣]",
    "zh": "[一-鿿]",
    "ru": "[а-я]",
    "ar": "[\u0627-\u064a]",
}
SMALL_WORDS = {
    "en": "the and is i my to you we our it can't not",
    "de": "der das und ich nicht ist mein meine bitte wir eine",
    "fr": "le les et je pas est mon une vous nous bonjour",
    "es": "el los y yo puedo es mi una gracias hola",
    "pt": "os não eu meu minha uma você obrigado olá",
}


def triage(brief: Brief, ticket: Ticket) -> list[Call]:
    """It fills in what the ticket lacks, and lowers no priority that has been raised."""
    if brief.topics is None:
        return []
    text = f"{ticket['subject']}\n{drafts.last_from_customer(ticket)[:4000]}".lower()
    text = text.replace("’", "'")
    priority = next((name for name, words in PRIORITIES.items() if re.search(words, text)), "")
    found: dict[str, Any] = {
        "priority": priority if "urgent" in priority or ticket["priority"] == "normal" else "",
        "topic": ticket["topic"] or _topic(text, brief.topics),
        "language": ticket["language"] or _language(text),
        "looks_like_spam": bool(SPAM.search(text)),
    }
    news = {name: value for name, value in found.items() if value and value != ticket[name]}
    return [Call("triage_ticket", {"ticket_id": brief.ticket, **news})] if news else []


def _topic(text: str, topics: tuple[str, ...]) -> str:
    def fit(topic: str) -> int:
        name = drafts.stems(topic)
        alike = (words for words in map(drafts.stems, SUBJECTS) if words & name)
        return len(name.union(*alike) & drafts.stems(text))

    return max(filter(fit, topics), key=fit, default="")


def _language(text: str) -> str:
    words = set(re.findall(r"[\w']+", text))
    counts = {code: len(words & {*small.split()}) for code, small in SMALL_WORDS.items()}
    counts |= {code: 99 for code, letters in SCRIPTS.items() if len(re.findall(letters, text)) > 4}
    return max(filter(counts.get, counts), key=counts.__getitem__, default="")
