"""Fuzzing: damages a sound file at random, in its bytes or in the values of its structure.

The examples are seeded and few. For a longer search, set TEST_EXAMPLES to their number.
"""

import os
from collections import Counter
from copy import deepcopy
from random import Random

from django.db import transaction

from tests.support.sizes import sized

EXAMPLES = int(os.environ.get("TEST_EXAMPLES") or sized(40, short=20))
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\r\n\t \"'\\,;:=<>()[]{}@*%-#\x1b\x80\xff"),
    *(b"\n\n", b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", "\u202e²٣İ\u2028".encode()),
    *(b"=?utf-16?b?2AA=?=", b"=?x?q?=00=0A?=", b"*0*=x''%00", b"\\ud800", b"\\u0000", b"&#0;"),
    *(b"9" * 5_000, b"1e999999", b"-1", b"nan", b"[" * 2_000, b"(" * 2_000, b"<b>" * 2_000),
]
ODDITIES = [
    *(None, True, 0, -1, 1.5, 1e308, 10**30, "", " ", "\0", "\ud800", "x" * 5_000, "²", "a\nb"),
    *([], {}, [None], [[]], [{}], {"id": []}, "//[", "http://[", "a@", "<>", "unicode_escape"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2024-02-30", 1_700_000_000),
]


def outcomes(attempt):
    """Each example starts from the same desk, and a failure names its seed."""
    seen = Counter()
    for seed in range(EXAMPLES):
        with transaction.atomic():
            try:
                seen[attempt(Random(seed))] += 1
            except Exception as error:
                error.add_note(f"The seed was {seed}.")
                raise
            transaction.set_rollback(True)
    return seen


def damaged_bytes(random, sound):
    content = bytearray(sound)
    for _ in range(random.randint(1, 4)):
        start = random.randrange(len(content) + 1)
        end = start + random.choice([0, 0, 1, 4, 30])
        elsewhere = random.randrange(len(sound))
        content[start:end] = random.choice(
            [random.choice(SPLINTERS)] * 3 + [b"", sound[elsewhere : elsewhere + 40]]
        )
    return bytes(content)


def damaged_values(random, sound):
    document = deepcopy(sound)
    for _ in range(random.randint(1, 2)):
        holder, key = random.choice(list(_places(document)))
        holder[key] = deepcopy(random.choice(ODDITIES))
    return document


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)
