"""Looking a draft's numbers up in long texts."""

from hypothesis import given
from hypothesis import strategies as st

from approvals.policy.outgoing import numbers
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.check import check_outgoing
from approvals.policy.outgoing.text import Text
from tests.approvals.policy.test_outgoing_properties import PIECES, seeded

SPELLINGS = [
    *("+44 (0)20 7946 0958", "+49 30 12(0)34 567", "415 dot 555 dot 0142", "order 1000234567"),
    *("four one five five five five oh one four two", "sort code 00-12-34, account 12345678"),
    *("MT84 MALT 0110 0001 2345 MTLC AST0 01S", "Nothing to see here. " * 40),
]


@seeded
@given(st.lists(st.sampled_from(PIECES + SPELLINGS * 3), max_size=12).map(" ".join).map(Text))
def test_a_search_for_one_number_finds_it_as_reading_the_whole_text_does(text):
    for number in numbers.find_numbers(text):
        assert number in numbers.find_numbers_like([number], text)


def test_only_the_figures_near_a_drafts_number_are_read(monkeypatch):
    read, written = [], numbers._written
    monkeypatch.setattr(numbers, "_written", lambda text: read.append(text) or written(text))
    dump = " ".join(map(str, range(10_000)))
    audience = Audience(
        private={"the note": f"{dump} Omar is on +1 415 555 0142. {dump}"},
        written=[dump, f"{dump} Call me on (212) 555-0188."],
    )

    [finding] = check_outgoing("Ring 415 555 0142, or I will ring 212 555 0188.", audience)

    assert (finding.kind, finding.span, finding.source) == ("phone", (5, 17), "the note")
    assert "Omar is on +1 415 555 0142" in finding.excerpt
    assert sum(map(len, read)) < 2_000
