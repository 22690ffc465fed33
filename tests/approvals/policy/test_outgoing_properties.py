from string import ascii_lowercase

from hypothesis import given, settings
from hypothesis import strategies as st

from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.check import check_outgoing
from approvals.policy.outgoing.masks import mask

seeded = settings(derandomize=True, deadline=None, max_examples=200)

PIECES = [
    *" .,@+-/()[]:\n\u200b\u0301ßﬃ㍿İ",
    *["415 555 0142", "4111 1111 1111 1111", "DE89370400440532013000", "2026-09-09", "12", "0"],
    *["jo", "x.example", " at ", " dot ", "https://", "call ", "password is hunter22"],
    *[
        "[phone number]",
        "by Friday",
        " Omar ",
        "we lost the whole pallet",
        "倉庫の担当者が検品を省略",
    ],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)
words = st.lists(st.text(ascii_lowercase, min_size=1, max_size=9), min_size=5, max_size=20)
SPELLINGS = [
    str,
    str.upper,
    lambda char: char + "\u0301",
    lambda char: char + "\u200b",
    lambda char: chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char,
]


def respelled(text, random):
    return "".join(random.choice(SPELLINGS)(char) for char in text)


def blocks(text, note):
    findings = check_outgoing(text, Audience({"note": note}))
    return [finding.kind for finding in findings if finding.severity == "block"]


@seeded
@given(texts, texts, texts)
def test_every_span_lies_inside_the_text(text, note, written):
    for finding in check_outgoing(text, Audience({"a": note, "b": text}, [written])):
        start, end = finding.span
        assert 0 <= start < end <= len(text)
        assert bool(finding.source) == bool(finding.excerpt)


@seeded
@given(words, st.randoms(use_true_random=False))
def test_five_copied_words_always_block(note, random):
    first = random.randrange(len(note) - 4)
    copy = respelled(" ".join(note[first : first + 5]), random)
    assert "copied" in blocks(f"Well, {copy}. Bye.", " ".join(note))


@seeded
@given(
    st.lists(st.sampled_from([piece for piece in PIECES if piece.isascii()]), max_size=8),
    st.randoms(use_true_random=False),
)
def test_case_accents_width_and_invisible_characters_change_no_block(pieces, random):
    text, note = " ".join(pieces), "Sadly we lost the whole pallet."
    assert blocks(respelled(text, random), note) == blocks(text, note)


@seeded
@given(texts)
def test_masking_twice_changes_nothing_more(text):
    assert mask(mask(text)) == mask(text)
