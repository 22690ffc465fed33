"""The check for sources, on plain texts. `tests/benchmarks/sourcing.py` gives its rates."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from approvals.policy.sourcing.check import MOST_FLAGS, Reply, check_sources
from approvals.policy.sourcing.reading import Kind, Read, Reading, Standing

ARTICLE = """\
## Removing a release

A release can be **taken down for 72 hours**, if it has had
fewer than 1,000 downloads. See [the policy](https://help.fern.example/removal) first.

    $ fern retract <release> --reason <text>

Seats cost $7.00 a month. The rule dates from 6 August 2018, and needs version 3.2.0."""
ASKED = "We are 12 people, and I pushed moss-2.1 at 3pm. We are away from 12 to 15 March."
READING = Reading(
    [
        Read("their message", ASKED, Kind.MESSAGE, Standing.CUSTOMERS),
        Read("a note", "Seats cost $7.00 a month, for now.", Kind.MESSAGE, Standing.PRIVATE),
        Read("Removal", ARTICLE, Kind.ARTICLE),
    ]
)
SENTENCE = "You can take it down."


def check(text, *sources, first=None):
    return check_sources(Reply(text, first or text, sources), READING)


def flagged(text, *sources, first=None):
    return [text[slice(*each.span)] for each in check(text, *sources, first=first).findings]


@pytest.mark.parametrize(
    "quote",
    [
        "A release can be taken down for 72 hours, if it has had fewer than",
        "a release can be  **taken down** for 72 hours",
        "A release can be … fewer than 1,000 downloads",
        "See the policy first",
        "if it has had\\nfewer than",
    ],
)
def test_a_quotation_is_found_whatever_its_spacing_and_markdown(quote):
    found = check(f"Hi,\n\n{SENTENCE} Bye.", (SENTENCE, quote))
    [citation], [passage] = found.citations, found.citations[0].passages
    assert (citation.span, passage.name, found.findings) == ((5, 26), "Removal", ())
    assert passage.words in ARTICLE


@pytest.mark.parametrize(
    "quote", ["A release can be taken down for 7 hours", "A release can't be taken down", ""]
)
def test_a_quotation_that_was_not_read_is_flagged_beside_the_nearest_passage(quote):
    found = check(SENTENCE, (SENTENCE, quote))
    [flag] = found.findings
    assert (flag.kind, flag.severity, flag.span) == ("unsourced", "flag", (0, len(SENTENCE)))
    assert found.citations == ()
    assert not quote or "72 hours" in flag.excerpt


def test_a_word_or_two_cite_nothing():
    assert check(SENTENCE, (SENTENCE, "if it has"), (SENTENCE, "release")).citations == ()


def test_a_public_text_is_credited_before_a_private_one():
    found = check(SENTENCE, (SENTENCE, "Seats cost $7.00"), (SENTENCE, "a month, for now"))
    assert [each.standing for each in found.citations[0].passages] == ["public", "private"]


@pytest.mark.parametrize(
    "sound",
    [
        "You have 3 days, or seventy-two hours.",
        "Sie haben drei Tage, bei unter 1.000 Downloads.",
        "It must have under 1000 downloads.",
        "A seat is 7 dollars, so 12 seats come to $84.",
        "It dates from August 6th, 2018, and you pushed at 15:00.",
        "Enjoy your trip on 12 March.",
        "Version 3.2 will do.",
        "It is a $7 seat.",
        "Thanks a million for the 2 screenshots.",
        "See help.fern.example/removal.",
        "Run fern retract moss-2.1 --reason typo and it is gone.",
        "Then fern retract moss-2.1 removes it.",
        "1. Sign in.\n2. Do the two things in step 4.",
    ],
)
def test_what_was_read_is_no_alarm_in_another_form(sound):
    assert flagged(sound) == []


@pytest.mark.parametrize(
    ("sentence", "wrong"),
    [
        ("You have {} to do it.", "72 days"),
        ("You have {} to do it.", "30 days"),
        ("It must have under {}.", "500 downloads"),
        ("It may have had {} at most.", "4 downloads"),
        ("It is a {} seat.", "€7"),
        ("A seat is {}.", "€7"),
        ("So 12 seats come to {}.", "$96"),
        ("It dates from {}.", "6 August 2019"),
        ("You need {}.", "3.3.0"),
        ("See {}.", "https://help.fern.example/undo"),
        ("Run {} to do it.", "fern delete moss-2.1"),
        ("Run `{}`.", "fern retract moss-2.1 --force"),
        ("Run sudo {} first.", "chown -R /opt"),
    ],
)
def test_what_was_not_read_is_flagged_though_nothing_is_cited(sentence, wrong):
    assert flagged(sentence.format(wrong)) == [wrong]


def test_flags_follow_an_edit_and_a_persons_own_words_get_none():
    first, invented = f"{SENTENCE} You have 30 days.", (SENTENCE, "It can always be undone")
    assert flagged(f"Hi! {first}", invented, first=first) == [SENTENCE, "30 days"]
    assert flagged("It can go. You have 9 days: see fern.example/x", invented, first=first) == []


def test_a_citation_follows_its_sentence_and_goes_with_it():
    first, source = f"{SENTENCE} Bye.", (SENTENCE, "A release can be taken down")
    assert check("Hi. You can now take it down.", source, first=first).citations[0].span == (4, 29)
    assert check("Bye.", source, first=first).citations == ()


def test_flags_are_capped():
    assert len(flagged(" ".join(f"Wait {n} weeks." for n in range(20, 90)))) == MOST_FLAGS


PIECES = [
    *ARTICLE.split(" "),
    "\n",
    "…",
    "ß",
    "ﬁ",
    "㍿",
    "三十日",
    "9" * 30,
    "1.",
    "half a",
    "٣",
    "0",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map(" ".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_any_text_gets_only_flags_with_places_in_it(text, first, quote, read):
    reply = Reply(text, first + text, [(text[:20], quote), (first, read)])
    found = check_sources(reply, Reading([Read("it", read, Kind.ARTICLE)]))
    spans = [each.span for each in (*found.findings, *found.citations) if each.span]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert {each.severity for each in found.findings} <= {"flag"}
