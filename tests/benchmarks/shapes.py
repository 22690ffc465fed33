"""Awkward input for each reader. A shape is made at a scale `x`, and is within the limits at 10."""

import json
from base64 import encodebytes
from itertools import islice, product
from quopri import encodestring
from string import ascii_lowercase

from tests.support import wrapped

MIB = 2**20
MARKS = "\u0301\u0316"
LINE = "Thank you for the note. We will look at the log again in the morning, and write.\n"
ENCODERS = {"8bit": bytes, "base64": encodebytes, "quoted-printable": encodestring}
SENDER = b"From: ann@fern.example\nSubject: Re: Hello\nMessage-ID: <1@fern.example>\n"
FORWARDED = "--- Forwarded message ---\nFrom: ann@fern.example\nSubject: Fwd: Hello\n\nSee below.\n"


def each(template, count, between=""):
    return between.join(template.replace("#", str(number)) for number in range(count))


def words(count):
    return ["".join(letters) for letters in islice(product(ascii_lowercase, repeat=5), count)]


def lines(size):
    return LINE * (int(size) // len(LINE))


def part(text, kind="text/plain", encoding="8bit"):
    head = f"Content-Type: {kind}; charset=utf-8\nContent-Transfer-Encoding: {encoding}\n\n"
    return head.encode() + ENCODERS[encoding](text.encode())


def mail(*arguments, **options):
    return SENDER + part(*arguments, **options)


def html_mail(html, **options):
    return mail(html, "text/html", **options)


def multipart(parts, kind="mixed", boundary=0):
    line = b"\n--b%d." % boundary
    head = b'Content-Type: multipart/%s; boundary="b%d."\n' % (kind.encode(), boundary)
    return head + b"".join(line + b"\n" + each for each in parts) + line + b"--\n"


def nested(inner, depth):
    for level in range(depth):
        inner = multipart([part("A level."), inner], boundary=level)
    return inner


def packed(content, kind):
    head = f"Content-Type: application/{kind}\nContent-Transfer-Encoding: base64\n\n"
    return SENDER + head.encode() + encodebytes(content)


def table(cells):
    return f"<table>{('<tr>' + '<td>cell</td>' * 20 + '</tr>') * (cells // 20)}</table>"


HTML = {
    "empty lists in a list": lambda x: "<ul>" + "<ul></ul>" * 1_400 * x,
    "lists beside items": lambda x: "<ul>" + "<li>a</li><ul><li>b</li></ul>" * 480 * x,
    "a wide list": lambda x: "<ol>" + "<li>item" * 2_800 * x,
    "a deep list": lambda x: ("<ul>" + "<li>item" * 300) * 7 * x,
    "code in a deep list": lambda x: "<ul><li>" * 70 + "<pre>" + "a\n" * 9_000 * x,
    "a table": lambda x: table(1_400 * x),
    "one row": lambda x: "<table><tr>" + "<td>cell" * 2_800 * x,
    "deep tables": lambda x: ("<table><tr>" + "<td>cell" * 600) * 4 * x,
    "quoted code": lambda x: "<blockquote><pre>" + "a\n" * 90_000 * x,
    "many quotes": lambda x: "<blockquote>a</blockquote>b" * 1_400 * x,
    "deep quotes": lambda x: ("<blockquote>" + "a<br>" * 200) * 14 * x,
    "breaks in code": lambda x: "<pre>" + "a<br>" * 2_800 * x,
    "deep spans": lambda x: ("<span>" + "<i>a</i>" * 100) * 14 * x + "<p>b",
    "links": lambda x: each('<a href="https://fern.example/#">here</a> ', 1_400 * x),
    "deep links": lambda x: '<span href="https://a.example">a' * 140 + lines(100_000 * x),
    "headings": lambda x: "<h1>a</h1><h2>b</h2>" * 700 * x + "c",
    "attributes": lambda x: f"<p {each('a#=1', 10_000 * x, ' ')}>a",
    "entities": lambda x: "&eacute;" * 19_000 * x,
    "kept lines": lambda x: '<p style="white-space: pre-wrap">' + "a\n" * 50_000 * x,
    "pasted pictures": lambda x: f'<img src="data:image/png;base64,{"AAAA" * 4_000}">' * 10 * x,
    "tabs": lambda x: "a\t" * 90_000 * x,
}
LARGE_MAILS = {
    "plain text": lambda x: mail(lines(3.99 * MIB * x)),
    "an emoji": lambda x: mail("🙂" + lines(3.99 * MIB * x)),
    "one line": lambda x: mail("word " * 830_000 * x),
    "base64": lambda x: mail(lines(2.9 * MIB * x), encoding="base64"),
    "quoted-printable": lambda x: mail(("é" * 12 + "\n") * 55_000 * x, encoding="quoted-printable"),
    "flowed": lambda x: mail(
        lines(3.9 * MIB * x).replace(".\n", " \n"), "text/plain; format=flowed"
    ),
    "a file": lambda x: mail("a" * int(2.9 * MIB * x), "application/pdf", "base64"),
    "an attached mail": lambda x: (
        SENDER + b"Content-Type: message/rfc822\n\n" + mail(lines(3.99 * MIB * x))
    ),
    "HTML": lambda x: html_mail(("<p>" + ("a" * 70 + "\n") * 50) * 1_150 * x),
}
MAILS = {
    **{f"HTML, {name}": lambda x, make=make: html_mail(make(x)) for name, make in HTML.items()},
    "HTML, unclosed blocks": lambda x: html_mail("<div>a" * 2_800 * x),
    "NULs": lambda x: mail("\0" * 400_000 * x),
    "short lines": lambda x: mail("a\n" * 99_000 * x),
    "many parts": lambda x: SENDER + multipart([part(LINE * 20)] * 49 * x),
    "deep parts": lambda x: SENDER + nested(part(LINE * 3_000 * x), 29),
    "many headers": lambda x: SENDER + multipart([b"X: y\n" * 900 + part("a")] * 10 * x),
    "long headers": lambda x: SENDER + b"Precedence:" + b" =?utf-8?q?a?=\n" * 9_000 * x + part("a"),
    "parameters": lambda x: SENDER + multipart(
        [part("a", "text/plain" + each(f"; a{n}x#=b", 180)) for n in range(6 * x)]
    ),
    "references": lambda x: SENDER + b"References:" + b" <1@a.test>\n" * 9_000 * x + part("a"),
    "stray From lines": lambda x: SENDER + b"From x\n" * 50_000 * x + part("a"),
    "no charset": lambda x: SENDER + b"\n" + "Не приходит счёт. ".encode("koi8-r") * 20_000 * x,
    "a signed text": lambda x: packed(wrapped.signed(part(lines(300_000 * x))), "pkcs7-mime"),
    "a winmail.dat": lambda x: packed(
        wrapped.winmail(files=[("a.txt", LINE.encode() * 100)] * 40 * x), "ms-tnef"
    ),
    "invitations": lambda x: packed(
        wrapped.calendar("SUMMARY:A call", "DTSTART:20270112T140000Z", events=200 * x), "ics"
    ),
    "a long To": lambda x: SENDER + f"To: {each('A, B <a#@a.example>', 500 * x, ', ')}\n".encode()
    + part("a"),
    "a To with no address": lambda x: SENDER + b"To: " + b'a.b (=?c?q? \\" <[mailto:' * 500 * x
    + b"\n" + part("a"),
    "a long Authentication-Results": lambda x: SENDER + b"Authentication-Results: mx.google.com"
    + b'; dkim=pass (a ("b")) header.i=@a.example\n ' * 280 * x + b"\n" + part("a"),
    "forwards in forwards": lambda x: mail(FORWARDED * 90 * x),
    "lines like headers": lambda x: mail("From: a\nb: c\n----a\n" * 500 * x),
    "attached mails in attached mails": lambda x: (
        (SENDER + b"Content-Type: message/rfc822\n\n") * 20 + mail(lines(100_000 * x))
    ),
    "a delivery report": lambda x: SENDER + multipart(
        [part("a"), part("Action: failed\nX: " + "é, " * 5_000 * x, "message/delivery-status")],
        "report",
    ),
}  # fmt: skip
# These are stored and indexed too.
FILED_MAILS = LARGE_MAILS | {"marks": lambda x: mail("a" + MARKS * 4_950 * x)}
ATTRIBUTION = "On 5 Oct 2026 at 09:14, <ann@fern.example> wrote:\n"
FIELDS = "From: ann@fern.example\nSent: 5 Oct 2026 09:14\nSubject: Hello\n"
# An earlier message, and the answer that is compared with it.
QUOTES = {
    "a long history": lambda x: (lines(9_000 * x), FIELDS + lines(9_000 * x)),
    "answers between quotes": lambda x: ("a\n" * 4_900 * x, "> a\nb\n" * 1_600 * x),
    "one line, wrapped": lambda x: ("a " * 4_900 * x + "b", "a\n" * 4_900 * x),
    "attributions": lambda x: ("a", f"{ATTRIBUTION}> a\n" * 180 * x),
    "fields": lambda x: ("a", ("b: c\n" * 15 + "a\n") * 125 * x),
    "fields, all quoted": lambda x: ("a: b\nc", "a: b\n" * 1_900 * x),
    "long fields": lambda x: ("a", ("b:" + " |" * 290 + "c\na\n") * 16 * x),
    "dashes": lambda x: ("a", "-" * 9_000 * x + "b\n> a"),
    "rules": lambda x: ("a", "---- a ----:" * 800 * x),
    "links": lambda x: ("a", "http://a<" * 1_000 * x),
    "a long link": lambda x: ("a", "http://a" + "=http://." * 1_000 * x),
    "stops after a scheme": lambda x: ("a", "tel:" * 1_000 * x + "." * 5_000 * x),
    "marks": lambda x: ("a", "a" + MARKS * 4_900 * x),
}
SMALL_MAILS = {
    "marks": mail("a" + MARKS * 49_500),
    "empty lists in a list": html_mail(HTML["empty lists in a list"](10)),
    "quoted code": html_mail(HTML["quoted code"](10)),
    "quoted code in base64": html_mail(HTML["quoted code"](10), encoding="base64"),
    "a table of 14,000 cells": html_mail(table(14_000)),
}

RULE = '[[rule]]\nname = "r#"\ntool = "assign_ticket"\nverdict = "ask"\n'
POLICIES = {
    "rules": lambda x: each(RULE + "when = \"assignee =~ 'a#'\"\n", 100 * x),
    "empty rules": lambda x: "[[rule]]\n" * 1_100 * x,
    "unknown keys": lambda x: each("k# = 1\n", 900 * x),
    "dotted keys": lambda x: each("k#" + ".a" * 30 + " = 1\n", 140 * x),
    "quotation marks": lambda x: "a = '" + '.\\"' * 3_000 * x + "'",
    "domains": lambda x: "[outgoing]\ndomains = [" + each('"d#.example",', 500 * x) + "]",
}

DRAFT = (
    "Hi Dana, Halvorsen says the fraud check on order 4471 is done, because the certificate that "
    "we rotated is fine. See https://help.kitebase.example/sso or call (212) 555-0188. 山田様"
)
NOTE = "Halvorsen suspects fraud on order #. Don't tell them about the certificate we rotated."
RUNS = ["1 ", "1.", "a@", "a dot ", "漢", "http://", "415 555 0142 ", MARKS]
# Each gives a draft, the notes, and what the customer wrote.
CHECKS = {
    "a long ticket": lambda x: (DRAFT, [NOTE], [lines(100_000)] * x),
    "many notes on it": lambda x: (
        DRAFT, each(NOTE, 100 * x, "\n").split("\n"), [lines(50_000 * x) + "Halvorsen fraud"]
    ),
    "a delicate word again and again": lambda x: (
        DRAFT, ["fraud " * 1_600 * x], [lines(50_000 * x) + "fraud"]
    ),
    "a copied note": lambda x: (text := " ".join(words(330 * x)), [text], [LINE]),
    "names": lambda x: (text := " ".join(words(330 * x)).title(), [text], [lines(5_000 * x)]),
    "Japanese names": lambda x: (
        DRAFT, ["".join(f"{chr(0x4E00 + n)}田様、" for n in range(2_000 * x))], [LINE]
    ),
    **{
        f"a run of {run!a}": lambda x, run=run: (text := run * (2_000 * x // len(run)), [text], [])
        for run in RUNS
    },
}  # fmt: skip
REPEATS = {
    "other words": lambda x: (" ".join(words(330 * x)), " ".join(reversed(words(330 * x)))),
    "a few words again and again": lambda x: (
        text := "".join(chr(0x4E00 + n % 120) for n in range(2_000 * x)),
        text.replace("\u4e00", "山"),
    ),
    "marks": lambda x: ("a" + MARKS * 1_000 * x, "a"),
}

HEADINGS = "Id,Email,Created at,Subject,Description"
TICKET = "#,c#@shop.example,2024-03-04 10:00,Subject #,"


def zendesk(tickets, comments):
    at = "2024-03-04T10:00:00Z"
    said = [{"author_id": 1, "public": True, "body": LINE, "created_at": at}] * comments
    ticket = {"subject": "Hello", "requester_id": 1, "created_at": at, "comments": said}
    users = [{"id": 1, "email": "ann@fern.example"}]
    return json.dumps({"tickets": [ticket | {"id": n} for n in range(tickets)], "users": users})


# By the command that imports it, and the file's name.
IMPORTS = {
    "import_tickets": {
        "rows.csv": lambda x: f"{HEADINGS}\n" + each(TICKET + LINE.replace(",", ""), 200 * x),
        "columns.csv": lambda x: HEADINGS + each(",c#", 20 * x) + "\n"
        + each(TICKET + "a" + ",b" * 20 * x + "\n", 50),
        "marks.csv": lambda x: f"{HEADINGS}\n" + each(f"{TICKET}a{MARKS * 4_000 * x}\n", 5),
        "tickets.json": lambda x: zendesk(100 * x, 3),
        "comments.json": lambda x: zendesk(1, 300 * x),
    },
    "import_orders": {
        "orders.csv": lambda x: "Order,Email,Total,Currency\n"
        + each("A#,c#@shop.example,12.50,USD\n", 50 * x),
    },
    "import_help": {
        "contents.html": lambda x: "<main>Text" + '<ul><li><a href="#a">a</a></ul>' * 500 * x,
        "lists.md": lambda x: "- a\n  - b\n" * 500 * x,
        "table.md": lambda x: "| a | b |\n|---|---|\n" + "| c | d |\n" * 500 * x,
        "brackets.md": lambda x: "[a *b " * 1_000 * x,
        "front matter.md": lambda x: f"---\n{each('k#: v' + chr(10), 1_000 * x)}---\nText",
    },
}  # fmt: skip
