from hypothesis import given, settings
from hypothesis import strategies as st

from approvals.models.cards import Card
from approvals.policy.terms import Finding, Severity
from approvals.views.highlights import changes, diff, edits, highlight


def test_a_diff_marks_whole_words():
    assert diff("live by Friday now", "live by Friday soon") == [
        ("", "live by Friday "),
        ("removed", "now"),
        ("added", "soon"),
    ]


def test_a_diff_of_japanese_marks_characters():
    assert diff("金曜日に直します", "月曜日に直します")[:2] == [("removed", "金"), ("added", "月")]


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_a_diff_loses_nothing_of_either_text(old, new):
    pieces = diff(old, new)
    assert "".join(text for mark, text in pieces if mark != "added") == old
    assert "".join(text for mark, text in pieces if mark != "removed") == new


def test_overlapping_findings_repeat_no_text():
    findings = [Finding("x", Severity.FLAG, "", span) for span in [(2, 5), (1, 3), (3, 4), None]]
    assert highlight("abcdef", findings) == [("", "a"), ("flag", "bc"), ("flag", "de"), ("", "f")]


def test_a_diff_parts_no_letter_from_its_marks():
    assert diff("नमस्ते दुनिया", "नमस्ते दोस्तों")[1:] == [("removed", "दुनिया"), ("added", "दोस्तों")]
    assert diff("ที่นี่", "ที่นั่")[1:] == [("removed", "นี่"), ("added", "นั่")]


def test_a_long_unchanged_stretch_is_cut_short():
    [(_, before), *_] = changes("word " * 99 + "old", "word " * 99 + "new")
    assert before == "… " + "word " * 8


def test_words_added_at_the_end_leave_the_last_word_unmarked():
    marked = [piece for piece in diff("Thanks, Sam", "Thanks, Sam and Lena") if piece[0]]
    assert marked == [("added", " and Lena")]


def test_an_edit_shows_the_lines_that_it_changed_and_no_others():
    old = Card("File", {"repo": "desk", "priority": "low"}, text="Broken")
    new = Card("File", {"repo": "desk", "priority": "high"}, text="Broken")
    pieces = edits(old, new)
    assert [(mark, text.strip()) for mark, text in pieces if mark] == [
        ("removed", "low"),
        ("added", "high"),
    ]
    assert "repo" not in "".join(text for _, text in pieces)
    assert edits(old, old) == []
