from base64 import encodebytes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from approvals.plumbing.errors import Invalid
from kitebase.desk.mail.mime import PIECE
from kitebase.desk.mail.reader import read
from kitebase.desk.models import MAX_MESSAGE
from tests.support.letters import ANN, DESK, compose, report

UNSUBSCRIBE = {"List_Unsubscribe": "<https://fern.example/u>"}


def raw(headers, body=b"Hello"):
    return b"From: ann@fern.example\n" + headers + b"\n\n" + body


def html(markup):
    return read(raw(b"Subject: Re: Hi\nContent-Type: text/html", markup.encode()))


def test_html_becomes_text_with_its_quote_marked_and_nothing_to_load():
    letter = html(
        "<head><title>T</title><style>p {}</style></head><script>alert(1)</script>"
        '<table><tr><td>Plan<td>Pro</table><img src="https://track.example/1.gif">'
        '<p>See <a href="https://fern.example/x">this</a> &lt;b&gt;'
        '<a href="javascript:alert(1)">!</a></p><h1>Ann</h1>'
        "<div>On 5 Oct 2026, at 09:14, Support wrote:</div><blockquote><p>Old<p>Older</blockquote>"
    )
    assert letter.text.startswith("Plan Pro\n\nSee this (https://fern.example/x) <b>!\n\nAnn\n")
    assert letter.text.endswith("> Older")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "朱镕基"),
        ("windows-874", "cp874", "สวัสดี"),
        ("iso-8859-8-i", "iso-8859-8", "שלום"),
        ("ISO-8859-1", "cp1252", "“5 €”"),
        ("iso-2022-jp", "iso-2022-jp", "こんにちは"),
        ("US-ASCII", "utf-8", "Grüße"),
        ("no-such-charset", "utf-8", "Grüße"),
    ],
)
def test_a_charset_is_read_as_mail_programs_mean_it(label, codec, text):
    mail = raw(b"Content-Type: text/plain; charset=" + label.encode(), text.encode(codec))
    assert read(mail).text == text


def test_headers_may_be_encoded_words_or_utf_8():
    mail = "From: Jörg <JORG@fern.example>\nSubject: =?windows-874?B?ysfRyrTV?=\n ü\n\nHi"
    heading = read(b"\xef\xbb\xbf" + mail.encode()).heading
    assert (heading.sender_name, heading.sender) == ("Jörg", "jorg@fern.example")
    assert heading.subject == "สวัสดี ü"


@pytest.mark.parametrize("before", range(PIECE - 4, PIECE + 1))
def test_a_character_or_a_line_end_may_fall_between_two_pieces(before):
    assert read(raw(b"X: y", b"a" * before + "é\r\nb".encode())).text == "a" * before + "é\nb"


def test_html_is_read_in_the_mails_charset_whatever_it_says_itself():
    assert html('<meta charset="iso-8859-1"><p>Grüße').text == "Grüße"


def test_flowed_lines_are_joined():
    mail = raw(b"Content-Type: text/plain; format=flowed", b"One \nlong \nline\n-- \nAnn")
    assert read(mail).text == "One long line\n-- \nAnn"


def test_an_empty_plain_part_gives_way_to_the_html_and_files_are_kept_as_they_came():
    mail = compose(" ")
    mail.add_alternative("<p>Hello</p>", subtype="html")
    mail.add_attachment(b"\x00\xff", "image", "png")
    mail.add_attachment("a,b", subtype="csv", filename="Übersicht.csv")
    mail.add_attachment(compose("Inner", Auto_Submitted="auto-replied"))
    letter = read(bytes(mail))
    assert (letter.text, letter.is_automatic) == ("Hello", False)
    assert [f.name for f in letter.files] == ["attachment.png", "Übersicht.csv", "attachment.eml"]
    assert letter.files[0].content == b"\x00\xff"
    assert read(letter.files[2].content).text == "Inner"


def test_a_text_too_long_for_a_message_is_attached_whole():
    text = "word " * MAX_MESSAGE + "end"
    letter = read(raw(b"Subject: Log", text.encode()))
    assert len(letter.text) == MAX_MESSAGE
    assert [file.content for file in letter.files] == [text.encode()]


@pytest.mark.parametrize(
    ("headers", "nature"),
    [
        ({"Auto_Submitted": "no"}, "personal"),
        ({"Precedence": "list", "X_Auto_Response_Suppress": "DR, OOF"}, "personal"),
        ({"subject": "Out of office replies don't work"}, "personal"),
        ({"sender": "postmaster@fern.example"}, "personal"),
        ({"Auto_Submitted": "Auto-Replied; owner=x"}, "auto_reply"),
        ({"X_Autoreply": "yes"}, "auto_reply"),
        ({"subject": "Automatic reply: Hi"}, "auto_reply"),
        ({"Auto_Submitted": "auto-generated"}, "automatic"),
        ({"Precedence": "bulk"}, "automatic"),
        ({"Return_Path": "<>"}, "automatic"),
        ({"X_Loop": DESK}, "loop"),
        ({"sender": DESK}, "no_reply"),
        ({"sender": "no-reply@shop.example"}, "no_reply"),
        ({"sender": "shop-noreply@shop.example", "Reply_To": ANN}, "personal"),
        ({"sender": DESK, "Reply_To": ANN}, "personal"),
        ({"sender": DESK, "Reply_To": ANN, "Auto_Submitted": "auto-generated"}, "automatic"),
        ({"X_Kitebase_Reply": "<1@kitebase.example>", "Auto_Submitted": "auto-replied"}, "loop"),
        ({"X_Kitebase_Reply": "<1@fern.example>", "X_Loop": ANN}, "personal"),
        ({"subject": "Out of office: how do I set it in your app?"}, "personal"),
        ({"subject": "Out of office: Hi", "In_Reply_To": "<1@a.example>"}, "auto_reply"),
        ({"subject": "Re: Out of office: how?", "In_Reply_To": "<1@a.example>"}, "personal"),
        ({"subject": "[EXT] Automatische Antwort: Hi"}, "auto_reply"),
        ({"subject": "Read: the manual is wrong"}, "personal"),
        ({"subject": "Gelesen: Re: Hi"}, "receipt"),
        ({"Disposition_Notification_To": ANN}, "personal"),
        ({"text": "[like] is what your button says:\nIs that right?"}, "personal"),
        (UNSUBSCRIBE, "bulk"),
        (UNSUBSCRIBE | {"In_Reply_To": "<1@a.example>"}, "personal"),
        (UNSUBSCRIBE | {"List_Post": "<mailto:a@b.example>", "Precedence": "bulk"}, "personal"),
        (UNSUBSCRIBE | {"List_Post": "NO"}, "bulk"),
        ({"X_Failed_Recipients": ANN}, "bounce"),
        ({"sender": "MAILER-DAEMON@relay", "subject": "failure notice"}, "bounce"),
        ({"sender": "mailer-daemon@relay.example", "subject": "Warning: delayed"}, "delay"),
    ],
)
def test_headers_tell_who_wrote_it(headers, nature):
    assert read(bytes(compose(**headers))).nature == nature


@pytest.mark.parametrize(
    ("action", "nature"), [("failed", "bounce"), ("delayed", "delay"), ("delivered", "receipt")]
)
def test_a_delivery_report_is_taken_at_its_word(action, nature):
    assert read(report(compose(), action)).nature == nature


@pytest.mark.parametrize(("action", "failed"), [("failed", [DESK]), ("delayed", [])])
def test_a_report_says_who_was_not_reached(action, failed):
    assert read(report(compose(Cc=ANN), action)).undelivered == failed


@pytest.mark.parametrize(
    "header",
    [
        b"Content-Class: urn:content-classes:mdn",
        b"Content-Type: multipart/report; report-type=disposition-notification; boundary=b",
    ],
)
def test_a_read_receipt_is_known_in_any_language(header):
    assert read(raw(header, b"--b\n\nPerskaityta.\n--b--")).nature == "receipt"


def test_a_reaction_leaves_no_file_and_an_attached_one_is_no_reaction():
    reaction = compose("👍")
    reaction.add_alternative('{"emoji": "👍"}', subtype="vnd.google.email-reaction+json")
    letter = read(bytes(reaction))
    assert (letter.nature, letter.text, letter.files) == ("reaction", "👍", [])

    mail = compose()
    mail.add_attachment(reaction)
    assert read(bytes(mail)).nature == "personal"


MULTIPART = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
PAST_A_LIMIT = {
    "nested more than 30": b"".join(MULTIPART % (n, n) for n in range(2_000)),
    "more than 500 parts": MULTIPART % (1, 1) + b"\nx\n--1\n" * 50_000,
    "more than 1,000,000 lines": b"\n" * 2_000_000,
    "more than 1,000 headers": b"X: y\n" * 100_000,
    "Content- headers are over": b"Content-Type: text/plain" + b"; a=b" * 50_000,
    "1,000,000 lines": b"Content-Transfer-Encoding: base64\n\n" + encodebytes(b"a\n" * 2**20),
    "HTML has more than": b"Content-Type: text/html\n\n" + b"<br>" * 40_000,
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_a_mail_past_a_limit_is_refused_with_the_limit(cause):
    with pytest.raises(Invalid, match=cause):
        read(b"From: ann@fern.example\n" + PAST_A_LIMIT[cause])


@pytest.mark.parametrize(
    "sender", [b"", b"From:", b"From: <>", b'From: "', b"From: a@", b"From: :;"]
)
def test_a_mail_needs_a_sender(sender):
    with pytest.raises(Invalid, match="no From header"):
        read(sender + b"\nSubject: Hi\n\nHello")


@settings(max_examples=60, deadline=None)
@given(st.sampled_from([b"Subject", b"Date", b"Message-ID", b"References"]), st.binary())
def test_no_bytes_in_a_header_keep_the_text_from_being_read(name, value):
    assert read(raw(name + b": " + b" ".join(value.splitlines()))).text == "Hello"


@pytest.mark.parametrize("name", ["Content-Type", "Content-Disposition"])
def test_a_header_that_trips_the_library_is_named(name):
    raw = f"From: zoe@a.example\n{name}: text/plain; name*\n\nHello".encode()

    with pytest.raises(Invalid, match=f"Its {name} header is malformed"):
        read(raw)
