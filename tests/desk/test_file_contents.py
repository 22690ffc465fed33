"""What the model is given of a file's bytes."""

from io import BytesIO
from random import Random

import pytest
from PIL import Image

from kitebase.desk.file_contents import Unreadable, contents_of
from tests.support.files import pdf, picture

LETTER = "Grüße aus Köln: die Zahlung über 12 € ist fehlgeschlagen.\nBitte prüfen Sie das.\n"


def drawn(content):
    contents = contents_of(content)
    shown = Image.open(BytesIO(contents.shown))
    assert shown.get_format_mimetype() == contents.media_type
    return shown


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_reads_the_same_in_any_encoding(encoding):
    assert contents_of(LETTER.replace("\n", "\r\n").encode(encoding)).text == LETTER


def test_text_is_not_taken_for_something_else():
    assert contents_of(b"BMW order is late").text == "BMW order is late"
    assert contents_of(b"\x1b[31mERROR\x1b[0m full\n" * 9).text == "ERROR full\n" * 9


@pytest.mark.parametrize("noise", [b"\x1b[?25l\x1b[1G\x1b[2A", b"\b\b\b\a", bytes(200)])
def test_a_log_is_read_without_what_a_terminal_or_a_crash_left_in_it(noise):
    assert contents_of((noise + b"code E404\n") * 9).text == "code E404\n" * 9


@pytest.mark.parametrize("before", [b"\r\n", b"\xef\xbb\xbf"])
def test_a_pdf_is_known_after_a_blank_start(before):
    contents = contents_of(before + (content := pdf("Total 40 EUR")))
    assert (contents.shown, contents.text) == (content, "Total 40 EUR")
    assert contents_of(before + b"It starts with %PDF-1.3").kind == "text"


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF"])
def test_a_picture_becomes_one_that_the_api_takes(kind):
    shown = drawn(picture(kind))
    assert (shown.format, shown.size) == ("PNG", (60, 40))
    assert shown.getpixel((5, 5))[0] > 240


def test_a_picture_is_scaled_set_upright_and_left_without_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera's maker"
    content = picture("JPEG", (9_000, 90), exif=exif)
    assert drawn(content).size == (20, 2_000)
    assert b"maker" not in contents_of(content).shown


def test_transparent_and_deep_pictures_keep_their_look():
    assert drawn(picture(mode="RGBA", colour=(0, 0, 0, 0))).getpixel((0, 0)) == (255, 255, 255)
    assert drawn(picture(mode="I;16", colour=2**15)).getpixel((0, 0)) == (128, 128, 128)


def test_a_photograph_is_sent_as_a_jpeg():
    noise = Image.frombytes("RGB", (800, 800), Random(1).randbytes(800 * 800 * 3))
    noise.save(content := BytesIO(), "BMP")
    assert drawn(content.getvalue()).format == "JPEG"


def test_an_animation_says_that_only_one_frame_is_shown():
    content = picture("GIF", save_all=True, append_images=[Image.new("RGB", (60, 40), "blue")])
    assert "first frame" in contents_of(content).remark


def test_a_pdf_goes_as_it_came_with_its_text_if_that_is_cheap():
    contents = contents_of(content := pdf("Total 40 EUR", pages=2))
    assert (contents.shown, contents.text) == (content, "Total 40 EUR\n\nTotal 40 EUR")
    bomb = contents_of(content := pdf(drawing=b"q Q " * 1_000_000))
    assert (bomb.shown, bomb.text) == (content, "")


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: b"", "empty"),
        (lambda: bytes(500), "application/octet-stream"),
        (lambda: bytes(500) + Random(1).randbytes(500), "application/octet-stream"),
        (lambda: b"PK\x03\x04" + bytes(50), "application/zip"),
        (lambda: picture(size=(400, 400))[:200], "damaged picture"),
        (lambda: picture(size=(8_000, 8_000), mode="1", colour=0), "50,000,000 pixels"),
        (lambda: pdf(password="secret"), "encrypted"),
        (lambda: pdf(password=""), "encrypted"),
        (lambda: pdf()[:150], "damaged PDF"),
        (lambda: pdf(pages=16), "16 pages, and the limit is 15"),
        (lambda: pdf(padding=bytes(10_000_000)), "more than 10 MB"),
    ],
)
def test_what_cannot_be_read_says_why(make, why):
    with pytest.raises(Unreadable, match=why):
        contents_of(make())
