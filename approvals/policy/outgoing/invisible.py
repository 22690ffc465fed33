"""Finds characters that hide text from a reviewer, or show it in another order."""

import re
import unicodedata
from collections.abc import Iterator

from approvals.policy.outgoing.text import BLANKS
from approvals.policy.terms import Finding, Severity

INVISIBLE = re.compile(
    f"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    f"\u2060-\u206f\ufe00-\ufe0f\ufeff\ufff9-\ufffb\U000e0000-\U000e0fff{BLANKS}]+"
)
# Emoji, and the Arabic and Indic scripts, are spelled with these.
JOINERS = {"\u200c", "\u200d", "\ufe0e", "\ufe0f", "\ufe0f\u200d"}
JOINED = re.compile("[\u0600-\u0dff\u203c-\u2bff\U0001f000-\U0001faff©®]")


def invisible(text: str) -> Iterator[Finding]:
    for match in INVISIBLE.finditer(text):
        if match[0] in JOINERS and match.start() and JOINED.match(text, match.start() - 1):
            continue
        name = unicodedata.name(match[0][0], "control character").lower()
        message = f"It holds an invisible or direction-changing character ({name})."
        yield Finding("invisible", Severity.FLAG, message, match.span())
