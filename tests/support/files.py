"""Makes pictures and PDFs."""

from io import BytesIO

import pypdf
from PIL import Image
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def picture(kind="PNG", size=(60, 40), mode="RGB", colour="red", **options):
    Image.new(mode, size, colour).save(drawn := BytesIO(), kind, **options)
    return drawn.getvalue()


def pdf(text="Invoice", pages=1, password=None, padding=b"", drawing=b""):
    writer = pypdf.PdfWriter()
    font = _named(Type=NameObject("/Font"), Subtype=NameObject("/Type1"))
    font |= _named(BaseFont=NameObject("/Helvetica"))
    for _ in range(pages):
        page = writer.add_blank_page(600, 800)
        page |= _named(Resources=_named(Font=_named(F=font)))
        content = ContentStream(None, writer)
        content.set_data(f"BT /F 12 Tf 20 700 Td ({text}) Tj ET ".encode() + drawing)
        page.replace_contents(content.flate_encode())
    if padding:
        writer.add_attachment("padding", padding)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(written := BytesIO())
    return written.getvalue()


def _named(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})
