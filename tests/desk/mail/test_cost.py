"""A mail's cost follows its size. Steps and bytes are counted here; `make bench` times it."""

import sys
import tracemalloc
import unicodedata
from itertools import count

import pytest

from kitebase.desk.mail import inbound
from kitebase.desk.mail.reader import read
from kitebase.desk.models import Mail, Ticket
from kitebase.desk.search import filter_tickets
from tests.benchmarks import shapes


def calls_to_read(raw):
    calls = count()
    sys.setprofile(lambda *event: next(calls))
    try:
        read(raw)
    finally:
        sys.setprofile(None)
    return next(calls)


def peak_to_read(raw):
    tracemalloc.start()
    try:
        read(raw)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module", autouse=True)
def patterns_are_compiled():
    read(shapes.html_mail("Hello"))


@pytest.mark.parametrize("shape", ["empty lists in a list", "deep spans", "deep tables"])
def test_twice_the_markup_takes_twice_the_steps(shape):
    small, large = (calls_to_read(shapes.html_mail(shapes.HTML[shape](x))) for x in (1, 2))
    assert large < 2.1 * small


def test_a_table_of_14000_cells_is_read_whole_in_a_few_steps_for_each():
    raw = shapes.html_mail(shapes.table(14_000))
    assert read(raw).text.count("cell") == 14_000
    assert calls_to_read(raw) < 100 * 14_000


@pytest.mark.parametrize("encoding", ["8bit", "base64"])
def test_quoted_code_takes_no_markup_for_each_line(encoding):
    raw = shapes.html_mail("<blockquote><pre>" + "a\n" * 20_000, encoding=encoding)
    assert read(raw).files[0].content == b"\n".join([b">     a"] * 20_000)
    assert peak_to_read(raw) < 200 * 20_000


def test_lists_are_indented_only_so_deep():
    text = read(shapes.html_mail("<ul><li>a" * 70)).text
    assert [line.index("-") for line in text.split("\n")] == [*range(0, 20, 2), *[20] * 60]
    assert read(shapes.html_mail("<ol start=123456><li>a<br>b")).text == "123456. a\n    b"


@pytest.mark.parametrize("shape", ["plain text", "an emoji", "base64"])
def test_a_large_mail_is_read_in_a_few_times_its_size(shape):
    raw = shapes.LARGE_MAILS[shape](1)
    assert peak_to_read(raw) < 6 * len(raw)


def test_no_long_run_of_marks_is_sorted_for_the_index(db, monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: lengths.append(len(text)) or normalize(form, text),
    )
    body = "a" + shapes.MARKS * 49_500 + " Müller"
    mail, _ = inbound.receive(shapes.mail(body), Mail.Road.IMPORT)
    assert mail.message.body == body
    assert list(filter_tickets(Ticket.objects.all(), "muller")) == [mail.message.ticket]
    assert max(lengths) < 1_000
