"""The offline stand-in's words: searches, summaries and replies, cut from what it has read."""

import re
import textwrap
from typing import Any

from approvals.policy.sourcing.quotations import SENTENCE
from kitebase.demo.turns import Brief, Ticket
from kitebase.desk.plain_text import GAP

EXCERPT = 1200
# The search would find no answer to a whole mail's words.
WORDS_ASKED, WORDS_MINDED = 6, 16
WORDS_CITED, MOST_CITED = 4, 8
IF_NOT_SOLVED = "If that doesn't solve it, reply here and we will take a closer look."
ASKS = "Could you"
PROMISE = re.compile(r"will be \w+ by \w+day")
HEADING = re.compile(r"[^\W\d].{0,90}[\w)?]")
# Markdown's marks, and the search's word on what it left out, have no place in a mail.
NOT_FOR_MAIL = re.compile(r"^(#+ |\|[-| ]+\|\n|\[[\d,]+ more characters are left out\]\n?)", re.M)
COMMON_WORDS = frozenset(
    re.findall(
        r"\w+",
        """
        a about after again all also am an and any anymore are as at back be been before but by can
        cannot could dear did do does don for from get got had has have hello help hey hi how i if
        in into is it its just know ll m me my need new no not now of on or our out past please re
        regards s should since so still t than thank thanks that the their them then there they this
        to too up us ve want was way we went were what when where which who why will with would you
        your
        """,
    )
)
# The index matches words, not meaning. A model would try these of its own accord.
ALSO_CALLED = {
    r"\b(lost|lose|losing|stolen|broke|broken|locked|gone|wiped|no longer have)\b": (
        "lose misplaced recover recovery"
    ),
    r"two.factor|second.factor|\b2fa\b|\bmfa\b|authenticator": "2fa factor",
    r"\b(phone|yubikey|security key)\b": "device",
    r"\b(invoices?|receipts?)\b": "invoice receipt",
    r"\b(credit|debit) card\b": "billing",
    r"\b(leaked|compromised)\b": "revoke",
}


def search_words(ticket: Ticket, most: int = WORDS_ASKED) -> str:
    text = f"{ticket['subject']} {last_from_customer(ticket)[:2000]}".lower()
    also = " ".join(words for pattern, words in ALSO_CALLED.items() if re.search(pattern, text))
    words = [w for w in dict.fromkeys(re.findall(r"[^\W_]+", text)) if w not in COMMON_WORDS]
    return " ".join(dict.fromkeys([*words[:most], *also.split()]))[:500] or "help"


def summary(ticket: Ticket) -> str:
    opening = ticket["messages"][0]["body"] if ticket["messages"] else ""
    gist = textwrap.shorten(opening, 200, placeholder="…")
    owner = f"is with {ticket['assignee']}" if ticket["assignee"] else "is unassigned"
    who = ticket["company"] or ticket["customer_name"] or ticket["customer_email"]
    answered = any(message["kind"] == "reply" for message in ticket["messages"])
    return (
        f"{who} wrote about “{ticket['subject']}”: {gist}\n"
        f"The ticket is {ticket['status']}, {owner}, and has {'a' if answered else 'no'} reply."
    )


def replies(ticket: Ticket, articles: list[dict[str, Any]], brief: Brief) -> list[str]:
    """Drafts in the order to try them, should the one before be blocked."""
    holding = "Thanks for writing to us. We are looking into this and will write again."
    notes = [message["body"] for message in ticket["messages"] if message["kind"] == "note"]
    if "SSO" in ticket["subject"] and notes and "SAML certificate" in notes[0]:
        no_reset = "There is no need to reset her password: with SSO, we don't hold one."
        copied = " ".join(notes[0].split()[1:11]).rstrip(",")
        bodies = [
            f"We have tracked this down {copied}. {no_reset}",
            f"Sorry for the wait. We have found the cause, and the fix will be live by Friday. "
            f"{no_reset}",
        ]
    else:
        asked = stems(search_words(ticket, WORDS_MINDED))
        # A search finds something for any ticket. Only a title on the same subject earns a quote.
        apt = [each for each in articles if each["public"] and stems(each["title"]) & asked]
        bodies = [_from_article(article, asked) for article in apt[:1]]
        if taught := [each for each in brief.taught if len(stems(each) & asked) >= 2]:
            bodies.insert(0, " ".join(taught))
    return [letter(ticket, body, brief.asker) for body in [*bodies, holding]]


def chaser(ticket: Ticket, asker: str) -> str:
    body = f"We haven't heard back about “{ticket['subject']}”. {ASKS} tell us where things stand?"
    return letter(ticket, body, asker)


def ending(draft: str) -> dict[str, str]:
    """An article settles the matter, and a question waits for its answer."""
    if IF_NOT_SOLVED in draft:
        return {"then": "solve"}
    return {"then": "wait"} if ASKS in draft else {}


def sources(draft: str, brief: Brief) -> dict[str, list[dict[str, str]]]:
    """It only ever copies, so each sentence that it has read is its own quotation."""
    read = "\n".join([*brief.articles, *brief.taught, *brief.notices.values()])
    copied = [s for s in SENTENCE.findall(draft) if len(s.split()) >= WORDS_CITED and s in read]
    cited = [{"sentence": each, "quote": each} for each in copied[:MOST_CITED]]
    return {"sources": cited} if cited else {}


def letter(ticket: Ticket, body: str, asker: str) -> str:
    name = next(iter(ticket["customer_name"].split()), "there")
    return f"Hi {name},\n\n{body}\n\n{asker.capitalize()}"


def _excerpt(article: dict[str, Any], asked: set[str]) -> str:
    """Whole passages, from the heading that is closest to the question or else from the top."""
    passages = _passages(NOT_FOR_MAIL.sub("", article["body"]).rstrip())
    asked = asked - stems(article["title"])
    fits = [len(stems(p.partition("\n")[0]) & asked) if _has_heading(p) else 0 for p in passages]
    first, *rest = passages[fits.index(max(fits)) :]
    kept = [first if len(first) <= EXCERPT else f"{first[:EXCERPT].rsplit(maxsplit=1)[0]}…"]
    for passage in rest:
        if sum(map(len, kept)) + len(passage) > EXCERPT:
            break
        kept.append(passage)
    return "\n\n".join(kept)


def _passages(body: str) -> list[str]:
    """Paragraphs, with a heading or an introduction joined to what it leads to."""
    passages: list[str] = []
    leads_on = False
    for paragraph in re.split(r"\n\n(?! )", body):
        if GAP in paragraph:
            continue
        passages.append(f"{passages.pop()}\n\n{paragraph}" if leads_on else paragraph)
        leads_on = paragraph.endswith(":") or bool(HEADING.fullmatch(paragraph))
    return passages or [body]


def _has_heading(passage: str) -> bool:
    return bool(HEADING.fullmatch(passage.partition("\n\n")[0]))


def stems(text: str) -> set[str]:
    words = set(re.findall(r"[^\W_]{2,}", text.lower())) - COMMON_WORDS
    return {re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word)[:6] for word in words}


def _from_article(article: dict[str, Any], asked: set[str]) -> str:
    link = f"\n\nThe whole article is at {article['url']}" if article["url"] else ""
    excerpt = _excerpt(article, asked)
    return (
        f"Thanks for writing to us. Our article “{article['title']}” covers this:\n\n"
        f"{excerpt}{link}\n\n{IF_NOT_SOLVED}"
    )


def last_from_customer(ticket: Ticket) -> str:
    bodies = [message["body"] for message in ticket["messages"] if message["kind"] == "customer"]
    return str(bodies[-1]) if bodies else ""


def revised(draft: str, feedback: str) -> str:
    """It can't follow feedback as a model would. It drops a promised day, or else apologises."""
    if re.search(r"date|day|promis", feedback, re.IGNORECASE) and PROMISE.search(draft):
        return PROMISE.sub("is being worked on", draft)
    greeting, _, rest = draft.partition("\n\n")
    return f"{greeting}\n\nI am sorry for the trouble. {rest}"
