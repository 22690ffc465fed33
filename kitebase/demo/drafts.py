"""The offline stand-in's words: searches, summaries and replies, cut from what it has read."""

import re
import textwrap
from typing import Any

EXCERPT = 900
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
    r"\b(lost|lose|losing|stolen|broke|broken|locked)\b": "lose misplaced recover recovery",
    r"two.factor|second.factor|\b2fa\b|\bmfa\b|authenticator": "2fa factor",
    r"\b(phone|yubikey)\b": "device",
}

Ticket = dict[str, Any]


def search_words(ticket: Ticket) -> str:
    text = f"{ticket['subject']} {_last_from_customer(ticket)[:2000]}".lower()
    also = " ".join(words for pattern, words in ALSO_CALLED.items() if re.search(pattern, text))
    words = [word for word in re.findall(r"[^\W_]+", text) if word not in COMMON_WORDS]
    return " ".join(dict.fromkeys([*words[:16], *also.split()]))[:500] or "help"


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


def replies(ticket: Ticket, articles: list[dict[str, Any]], asker: str) -> list[str]:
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
        bodies = [_from_article(article) for article in articles if article["public"]][:1]
    return [letter(ticket, body, asker) for body in [*bodies, holding]]


def letter(ticket: Ticket, body: str, asker: str) -> str:
    name = next(iter(ticket["customer_name"].split()), "there")
    return f"Hi {name},\n\n{body}\n\n{asker.capitalize()}"


def _from_article(article: dict[str, Any]) -> str:
    kept: list[str] = []
    for paragraph in article["body"].split("\n\n"):
        if kept and sum(map(len, kept)) + len(paragraph) > EXCERPT:
            break
        kept.append(paragraph[:EXCERPT])
    # Neither a heading nor half a list is a good place to stop.
    while len(kept) > 1 and (not kept[-1].endswith((".", "!", "?")) or kept[-1][0].isdigit()):
        kept.pop()
    link = f"\n\nThe whole article is at {article['url']}" if article["url"] else ""
    excerpt = "\n\n".join(kept)
    return (
        f"Thanks for writing to us. Our article “{article['title']}” covers this:\n\n"
        f"{excerpt}{link}\n\nIf that doesn't solve it, reply here and we will take a closer look."
    )


def _last_from_customer(ticket: Ticket) -> str:
    bodies = [message["body"] for message in ticket["messages"] if message["kind"] == "customer"]
    return str(bodies[-1]) if bodies else ""
