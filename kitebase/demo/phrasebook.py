"""All that the offline stand-in can translate: the lines of one sample ticket."""

import json

ASKED = "ボードをCSVに書き出すと、1万行で止まってしまいます。全部書き出す方法はありますか。"
DRAFT = """\
佐藤様

お問い合わせありがとうございます。
ボードのメニューからの書き出しは、最初の10,000行までです。
Settings > Data > Full export をお使いいただくと、すべての行を書き出せます。

サポートチーム"""
IN_ENGLISH = [
    "When I export a board to CSV, it stops at 10,000 rows. Is there a way to export all of it?",
    "Dear Mr Sato,",
    "Thank you for your question.",
    "The export from a board's menu covers only the first 10,000 rows.",
    "With Settings > Data > Full export, you can export every row.",
    "The support team",
    "Thank you for waiting.",
]
IN_JAPANESE = [ASKED, *filter(None, DRAFT.splitlines()), "お待たせいたしました。"]
BOOKS = {
    "en": ("ja", dict(zip(IN_JAPANESE, IN_ENGLISH, strict=True))),
    "ja": ("en", dict(zip(IN_ENGLISH, IN_JAPANESE, strict=True))),
}
UNKNOWN = "The offline stand-in knows only the lines of the demo's Japanese ticket."


def translate(text: str, into: str) -> str | None:
    """As the model's answer, if it knows every line."""
    language, book = BOOKS.get(into, ("", {}))
    lines = [line.strip() for line in text.splitlines()]
    if not all(line in book for line in lines if line):
        return None
    words = "\n".join(book.get(line, "") for line in lines)
    return json.dumps({"language": language, "translation": words})
