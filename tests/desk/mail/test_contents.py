"""Whatever a mail's words are wrapped or written in, the team can read them."""

import struct
from base64 import b64encode
from io import BytesIO

import pytest
from compressed_rtf import compress
from PIL import Image

from kitebase.desk import thumbnails
from kitebase.desk.mail import markup, mime, wrappers
from kitebase.desk.mail.opener import ENCRYPTED
from kitebase.desk.mail.reader import read
from tests.support import wrapped
from tests.support.letters import ANN, compose

SMIME, TNEF = "application/pkcs7-mime", "application/ms-tnef"
CALL = (
    "SUMMARY:Störung\\, Teil 2",
    "DTSTART;TZID=W. Europe Standard Time:20270112T140000",
    "DURATION:PT30M",
    "LOCATION:Raum 4",
    "DESCRIPTION:Bitte die Logs\\nmitbringen.",
)


def carrying(kind, *contents, text="", name=None):
    mail = compose(text)
    for content in contents:
        mail.add_attachment(content, *kind.split("/"), filename=name)
    return read(bytes(mail))


def page(html, plain=None):
    mail = compose(plain or "")
    mail.add_alternative(html, subtype="html")
    return bytes(mail)


def names(letter):
    return [file.name for file in letter.files]


def picture(size=(40, 30), kind="PNG"):
    Image.new("RGB", size, "teal").save(drawn := BytesIO(), kind)
    return drawn.getvalue()


def test_a_signed_mail_shows_its_text_and_its_files():
    inner = compose("Säg upp avtalet.")
    inner.add_attachment(b"%PDF", "application", "pdf", filename="avtal.pdf")
    letter = carrying("application/octet-stream", wrapped.signed(bytes(inner)), name="smime.p7m")
    assert (letter.text, names(letter)) == ("Säg upp avtalet.", ["avtal.pdf"])


def test_a_signed_document_stays_a_file_with_its_signature():
    document = wrapped.signed(b"%PDF-1.4")
    letter = carrying(SMIME, document, text="In allegato.", name="fattura.pdf.p7m")
    assert (letter.text, [file.content for file in letter.files]) == ("In allegato.", [document])


def test_an_encrypted_mail_says_so():
    letter = carrying(SMIME, secret := wrapped.encrypted(b"\r\nA secret."))
    assert (letter.text, [file.content for file in letter.files]) == (ENCRYPTED, [secret])
    armoured = read(bytes(compose("-----BEGIN PGP MESSAGE-----\n\nhQEMA")))
    assert armoured.text.startswith(ENCRYPTED)


@pytest.mark.parametrize(
    "body",
    [
        wrapped.attribute(wrapped.MESSAGE, wrapped.BODY, b"Zwei Pl\xe4tze weniger.\0"),
        wrapped.with_property(wrapped.HTML, b"<p>Zwei <b>Pl\xe4tze</b> weniger.</p>"),
        wrapped.with_property(wrapped.RTF, compress(rb"{\rtf1\ansi Zwei Pl\'e4tze weniger.\par}")),
    ],
    ids=["plain", "HTML", "RTF"],
)
def test_a_winmail_dat_shows_its_text_and_its_files(body):
    letter = carrying(TNEF, wrapped.winmail(body, files=[("Plätze.txt", b"jo")]))
    assert (letter.text, names(letter)) == ("Zwei Plätze weniger.", ["Plätze.txt"])
    assert letter.files[0].content == b"jo"


def test_a_text_that_came_twice_is_shown_once():
    body = wrapped.attribute(wrapped.MESSAGE, wrapped.BODY, b"Two seats\r\nfewer.")
    assert carrying(TNEF, wrapped.winmail(body), text="Two seats fewer.").text == "Two seats fewer."
    assert "fewer" in carrying(TNEF, wrapped.winmail(body), text="Two seats.").text
    invitations = [wrapped.calendar(*CALL)] * 2
    assert carrying("application/ics", *invitations).text.count("Raum 4") == 1


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (
            wrapped.calendar(*CALL),
            "Invitation: Störung, Teil 2\nWhen: 12 January 2027, 14:00 to 14:30 CET\n"
            "Where: Raum 4\n\nBitte die Logs\nmitbringen.",
        ),
        (
            wrapped.calendar(
                "DTSTART;VALUE=DATE:20270301", "DTEND;VALUE=DATE:20270303", method="CANCEL"
            ),
            "Cancelled invitation: (no title)\nWhen: 1 March 2027 to 2 March 2027",
        ),
    ],
    ids=["a call", "whole days"],
)
def test_an_invitation_is_put_into_words_and_stays_a_file(content, text):
    letter = carrying("text/calendar", content, text="See you.")
    assert (letter.text, names(letter)) == (f"{text}\n\nSee you.", ["attachment.ics"])


def test_an_invitation_is_read_in_its_own_encoding():
    content = wrapped.calendar("SUMMARY:Réunion de décembre").decode().encode("latin-1")
    assert carrying("text/calendar", content).text == "Invitation: Réunion de décembre"


def test_a_file_that_would_keep_its_library_busy_is_left_closed_and_ends_the_opening():
    endless = wrapped.attribute(wrapped.MESSAGE, wrapped.PROPERTIES, struct.pack("<I", 2**32 - 1))
    sound = wrapped.winmail(files=[("a.txt", b"a")])
    letter = carrying(TNEF, wrapped.winmail(endless), sound, text="Hello.", name="winmail.dat")
    assert letter.text == f"{wrappers.NOT_OPENED['winmail']}\n\nHello."
    assert names(letter) == ["winmail.dat"] * 2


def test_wrappers_within_wrappers_are_opened_only_so_far():
    mail = compose("The innermost.")
    for _ in range(wrappers.MOST_OPENED + 1):
        inner, mail = bytes(mail), compose("")
        mail.add_attachment(wrapped.signed(inner), *SMIME.split("/"), filename="smime.p7m")
    letter = read(bytes(mail))
    assert (letter.text, names(letter)) == (wrappers.NOT_OPENED["signed"], ["smime.p7m"])


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("", "latin-1", "La facture a été débitée deux fois : 49 £."),
        ("", "koi8-r", "Не приходит счёт за декабрь"),
        ("us-ascii", "shift_jis", "返金のお願いです"),
        ("iso-8859-1", "utf-8", "Mühlenweg 4"),
        ("windows-1251", "utf-8", "Спасибо"),
        ("utf-8", "cp1252", "It’s the wrong size, señor."),
        ("windows-1251", "cp1251", "Да"),
        ("iso-8859-2", "iso-8859-2", "Zażółć"),
        ("utf-16", "utf-16", "Grüße"),
        ("gb2312", "gbk", "谢谢"),
        ("gb2312", "gb18030", "价格 €5"),
        ("gb2312", "utf-8", "请退款，谢谢"),
        ("euc-kr", "euc-kr", "치킨"),
        ("iso-2022-jp", "iso2022_jp_ext", "¥500 ﾃｽﾄ 返金"),
    ],
)
def test_a_text_is_read_in_its_real_encoding(label, codec, text):
    head = f"From: {ANN}\nContent-Type: text/plain; charset={label}\n"
    encoded = b64encode(text.encode(codec))
    assert read(f"{head}Content-Transfer-Encoding: base64\n\n".encode() + encoded).text == text


@pytest.mark.parametrize(
    ("label", "content", "text"),
    [
        ("utf-8", "Grüße aus Köln".encode() + b" \xa9", "Grüße aus Köln \ufffd"),
        ("iso-2022-jp", b"\x1b$B-!JV6b\x1b(B", "①返金"),
        ("iso-2022-jp", b"\x1b$B-!\x1b(J 500", "① 500"),
    ],
    ids=["a stray byte", "a circled digit", "one before Roman letters"],
)
def test_an_odd_character_garbles_nothing_else(label, content, text):
    head = f"From: {ANN}\nContent-Type: text/plain; charset={label}\n\n"
    assert read(head.encode() + content).text == text


def test_a_header_may_be_in_the_senders_own_encoding():
    raw = f"From: Rémy Caron <{ANN}>\nSubject: Facture de décembre\n\nMerci".encode("latin-1")
    heading = read(raw).heading
    assert (heading.sender_name, heading.subject) == ("Rémy Caron", "Facture de décembre")


@pytest.mark.parametrize(
    ("plain", "html", "text"),
    [
        ("Bitte HTML nutzen.", "<p>Konto gesperrt.</p>", "Bitte HTML nutzen.\n\nKonto gesperrt."),
        ("Cancel 5521.", "<p>Sent in confidence.</p>", "Cancel 5521.\n\nSent in confidence."),
        ("Our van…", "<p>Our van has not come back yet.</p>", "Our van has not come back yet."),
        (
            "It is *locked*.",
            '<p>It is <a href="https://a.example/b/c">locked</a>.',
            "It is *locked*.",
        ),
        ("Hello.", "<p>Another text" + "<b></b>" * 20_000, "Hello."),
    ],
    ids=["a placeholder", "a disclaimer", "a preview", "the same words", "HTML past a limit"],
)
def test_the_plain_part_is_read_with_whatever_else_the_html_says(plain, html, text):
    assert read(page(html, plain)).text == text


def test_html_with_too_many_lines_leaves_the_plain_part_to_be_read(monkeypatch):
    monkeypatch.setattr(mime, "MAX_LINES", 100)
    mail = compose("Hello.")
    mail.add_alternative("<p>Another" + "\n" * 101 + "text", subtype="html", cte="base64")
    assert read(bytes(mail)).text == "Hello."


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div>" * 5_000 + "One<br>two<p>three", "One\ntwo\nthree"),
        ("<font>" * 300 + "<table><tr><td>a<td>b<tr><td>c", "a b\nc"),
        ('<div style="white-space: pre-wrap">One\ntwo</div>three\nfour', "One\ntwo\n\nthree four"),
    ],
    ids=["unclosed blocks", "a deep table", "kept lines"],
)
def test_odd_html_keeps_its_words_and_lines(html, text):
    assert read(page(html)).text == text


def test_a_pasted_picture_becomes_a_file_and_a_remote_one_is_left(monkeypatch):
    monkeypatch.setattr(markup, "MAX_PICTURES", 1)
    pasted = f'<img src="data:image/png;base64,{b64encode(picture()).decode()}">'
    letter = read(page(f'Look: {pasted}<img src="https://a.example/t.png"> {pasted}', "Look:"))
    assert letter.text.startswith("Look: [pasted-1.png] [A picture is left out")
    assert [(file.name, file.content) for file in letter.files] == [("pasted-1.png", picture())]


def test_a_picture_is_shown_only_as_a_copy_that_the_desk_drew(arrive, client, sam, monkeypatch):
    mail = compose()
    files = {
        "photo.jpg": picture((1_280, 640), "JPEG") + b"<script>",
        "fake.png": b"<svg onload='alert(1)'/>",
        "huge.png": picture((1_000, 1_000)),
        "drawing.svg": b"<svg/>",
    }
    for name, content in files.items():
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    message = arrive(mail).message
    monkeypatch.setattr(thumbnails, "MAX_PIXELS", 900_000)
    client.force_login(sam)
    assert client.get(message.ticket.get_absolute_url()).text.count('class="thumbnail"') == 3

    photo, *others = (
        client.get(f"{file.get_absolute_url()}thumbnail/") for file in message.attachments.all()
    )
    assert (photo["Content-Type"], photo["X-Content-Type-Options"]) == ("image/png", "nosniff")
    assert (Image.open(BytesIO(photo.content)).size, b"<script>" in photo.content) == (
        (640, 320),
        False,
    )
    assert {answer["Location"] for answer in others} == {"/static/kitebase/no-picture.svg"}
