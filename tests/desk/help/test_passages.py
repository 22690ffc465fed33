"""Where an article is cut."""

import random
import re

import pytest

from kitebase.desk.help.passages import BLOCK_ROOM, PASSAGE_ROOM, passages_of

SENTENCE = "Open the board and choose a card. "


def cut(body):
    return [(each.heading, body[each.start : each.end]) for each in passages_of(body)]


def table(rows):
    return "| Plan | Seats |\n| --- | --- |\n" + "".join(f"| P{n} | {n} |\n" for n in range(rows))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_section_comes_with_its_heading_and_those_above_it(end):
    parts = ["Hello.", "# Billing\n\n## Refunds\n\nAsk.\n\n```\n# no heading\n```", "## Tax\nPay."]
    parts = [part.replace("\n", end) for part in parts]
    headings = ["", "Billing › Refunds", "Billing › Tax"]
    assert cut((end * 2).join(parts)) == list(zip(headings, parts, strict=True))


def test_plain_text_is_cut_at_the_lines_that_look_like_headings():
    body = "Hello.\n\nRefunds\n\nDo this:\n\n1. Ask\n\n    npm ask\n\nWho pays?\n\nYou do."
    assert [heading for heading, _ in cut(body)] == ["", "Refunds", "Who pays?"]
    assert len(cut(f"# Marked\n\n{body}")) == 1


def test_a_long_section_is_cut_between_paragraphs_and_never_in_a_table():
    paragraph, plans = SENTENCE * 40, table(400)
    found = cut("\n\n".join(["## Plans", *[paragraph] * 5, plans, paragraph]))
    assert {heading for heading, _ in found} == {"Plans"}
    assert [text for _, text in found if len(text) > PASSAGE_ROOM] == [plans.strip()]
    assert sum(text.count(paragraph.strip()) for _, text in found) == 6


def test_the_parts_of_a_huge_table_name_its_columns():
    first, *rest = cut(f"## Plans\n\n{table(2_000)}")
    assert first[0] == "Plans"
    assert {heading for heading, _ in rest} == {"Plans › | Plan | Seats |"}
    assert all(text.startswith("| P") and text.endswith(" |") for _, text in rest)


def test_no_word_of_any_text_is_left_out_and_no_passage_is_too_long():
    pieces = ["# a", "\n", "\n\n", "\r", "```", "- b", "> c", "    ", "|d|e|\n|-|-|\n", "===", "f"]
    pieces += ["\n[g]: http://h.example\n", "x" * 5_000, SENTENCE * 60, "\u2028", "\x0c", "<div>"]
    for seed in range(60):
        body = "".join(random.Random(seed).choices(pieces, k=30))
        texts = [text for _, text in cut(body)]
        assert re.sub(r"\s", "", "".join(texts)) == re.sub(r"\s", "", body), seed
        assert max(map(len, texts)) <= BLOCK_ROOM, seed
