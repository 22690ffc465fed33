"""Which encoding a mail's text is really in. Its label may be missing, or wrong."""

import codecs
import re

import webencodings

SAMPLE = 100_000
RAW_BYTE = re.compile("[\udc80-\udcff]")
# With no label or byte-order mark, a stray NUL would pass for one of these.
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
# Japanese mail has Windows's additions, such as ①, which only the later standard's set holds.
KANJI, MORE_KANJI = b"\x1b$B", b"\x1b$(Q"
# That standard lacks the Roman set, which is ASCII but for two signs.
ROMAN, ASCII = b"\x1b(J", b"\x1b(B"
# A few words in these can be valid UTF-8 by chance, but real UTF-8 gives their letters three bytes.
EAST_ASIAN = ("gbk", "gb18030", "big5", "euc-jp", "shift_jis", "euc-kr")
THREE_BYTES = re.compile(rb"[\xe0-\xef][\x80-\xbf]{2}")


@codecs.register
def _web_codec(name: str) -> codecs.CodecInfo | None:
    """Teaches Python the names that mail programs use in headers, such as windows-874."""
    encoding = webencodings.lookup(name.replace("_", "-"))
    return encoding.codec_info if encoding else None


def readable(content: bytes, label: str = "") -> tuple[bytes, webencodings.Encoding]:
    """The bytes to decode, and their encoding."""
    # What programs call ASCII may be anything.
    named = None if "ascii" in label else webencodings.lookup(label)
    sample = content[:SAMPLE]
    if named and named.name == "iso-2022-jp" and content.isascii():
        if "\ufffd" not in sample.decode("iso2022_jp_ext", "replace"):
            return content, _encoding("iso2022_jp_ext")
        widened = content.replace(KANJI, MORE_KANJI).replace(ROMAN, ASCII)
        return widened, _encoding("iso2022_jp_2004")
    if sample.isascii() or (named and named.name in ("replacement", "x-user-defined")):
        return content, named or webencodings.UTF8
    if named and named.name == "utf-8" and not sample.decode(errors="ignore").isascii():
        # Some of it is, so a few stray bytes must not garble the rest.
        return content, named
    if named and named.name in EAST_ASIAN and not THREE_BYTES.search(sample):
        return content, _encoding("gb18030") if named.name == "gbk" else named
    # Slow to load, and most mail never needs it.
    import chardet

    legacy = named.codec_info.name if named and named.name != "utf-8" else None
    found = chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.ALL if legacy else chardet.EncodingEra.MODERN_WEB,
        include_encodings=["utf-8", legacy] if legacy else None,
        exclude_encodings=None if legacy else WIDE,
        no_match_encoding=legacy or "cp1252",
        prefer_superset=True,
    )
    return content, _encoding(found["encoding"] or legacy or "utf-8")


def in_its_own_encoding(words: str) -> str:
    """Some programs put raw bytes into a header. An address is never guessed at in this way."""
    if not RAW_BYTE.search(words):
        return words
    return str(webencodings.decode(*readable(words.encode(errors="surrogateescape")))[0])


def _encoding(name: str) -> webencodings.Encoding:
    return webencodings.Encoding(name, codecs.lookup(name))
