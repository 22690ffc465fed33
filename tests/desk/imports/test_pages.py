"""What is left of a Markdown, MDX or HTML page once it is plain text."""

import pytest

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.readers import pages

MARKDOWN = {
    "emphasis": ("A **bold**\nword &amp; `<org>`.\n\nNext.", "A bold word & <org>.\n\nNext."),
    "lists": ("3. One\n   - a\n   - b\n4. Two", "3. One\n   - a\n   - b\n4. Two"),
    "empty items": ("1. ![shot](a.png)\n2. Save\n3.", "1. Save"),
    "links": (
        "[Plans][p], [home](/), <https://a.example>\n\n[p]: https://b.example/p",
        "Plans (https://b.example/p), home, https://a.example",
    ),
    "code": (
        "Run:\n\n```js\nimport a from 'a'\n\nf(<Tag/>, {b})\n```",
        "Run:\n\n    import a from 'a'\n\n    f(<Tag/>, {b})",
    ),
    "placeholders": ("Sign in as <user-name>, <b>now</b>.", "Sign in as <user-name>, now."),
    "tables": (
        "| Plan | Seats |\n|-|-|\n| Free | 3 |",
        "| Plan | Seats |\n| --- | --- |\n| Free | 3 |",
    ),
    "headings": ("# Title\n\nOne\n---\n\n### *Two* ##\n\nText.", "## One\n\n### Two\n\nText."),
    "bars in cells": ("A | B\n-|-\n`a\\|b` | ", "| A | B |\n| --- | --- |\n| a\\|b |  |"),
    "comments": ("Seen.\n\n<!-- not\n\nseen -->\n\n<script>go()</script>", "Seen."),
    "contents": ("Intro.\n\n- [A](#a)\n- [B](#b)", "Intro."),
    "callouts": (":::tip\nSave often.\n:::\n\n> [!NOTE]\n> Twice.", "Save often.\n\nTwice."),
    "struck text": ("It costs ~~$5~~ $7.", "It costs $7."),
    "no-break spaces": ("1.\xa0One\n2.\xa0Two", "1. One\n2. Two"),
    "prose like code": ("import duties are yours.", "import duties are yours."),
}
MDX = {
    "a table in properties": (
        """Plans:
<DataTable
  headers={["Plan", 'Owner\\'s', `Seats`]}
  align={["l", "c"]}
  rows={[
    ["Free, <b>", "", 3,], // the first
    [<Link href="https://a.example/p"><Code>Pro, [1]</Code></Link>, "a" + "\\u00e9", seats(2, 3)],
  ]}
/>
More.""",
        "Plans:\n\n| Plan | Owner's | Seats |\n| --- | --- | --- |\n| Free, <b> |  | 3 |\n"
        "| Pro, [1] (https://a.example/p) | aé |  |\n\nMore.",
    ),
    "rows that code makes": ("See <Table rows={plans} /> or <Box rows={3} />.", "See […] or ."),
    "imports": ("import {\n  A,\n} from './a'\nimport 'b.css';\n\nText.", "Text."),
    "exports": ("export const a = {\n  b: '}',\n\n  c: 1,\n}\n\nText.", "Text."),
    "wrappers": ("<Tabs>\n  <Tab label='a > b'>\n\n    **In**.\n\n  </Tab>\n</Tabs>", "In."),
    "properties": ("<Grid\n  on={() => 1}\n  rows={[<A>it's</A>]}\n/>\n\nText.", "Text."),
    "steps from code": ("1. <>{steps['a'].text}</>\n\n2. Save.", "1. Save."),
    "words from code": ("You have {days} to pay.", "You have […] to pay."),
    "literals": ("A{' '}b{/* why */} \\{c\\} `{d}`", "A b {c} {d}"),
    "HTML properties": ("<div style={{a: 'b > c'}}>Text.</div>", "Text."),
    "emptied sections": ("Intro.\n\n## A\n\n{a}\n\n## B {#b}\n\nText.", "Intro.\n\n## B\n\nText."),
}
HTML = {
    "site around main": (
        "<header>Acme</header><main><nav>Home</nav><p>Text.<style>p{}</style></main><p>© Acme",
        "Text.",
    ),
    "site with no main": (
        "<header>Acme</header><div class=sidebar>Menu</div><p>Text.</p><footer>©</footer>",
        "Text.",
    ),
    "hidden text": ("<p>Text.<span hidden>No</span><!-- no --><script>no()</script>", "Text."),
    "no end tags": ("<p>One<p>Two<ol><li>a<li>b</ol>", "One\n\nTwo\n\n1. a\n2. b"),
    "list beside its item": ("<ul><li>a</li><ul><li>b</li></ul><li>c</ul>", "- a\n  - b\n- c"),
    "line breaks": ("<p>One\n  two<br>three</p>", "One two\nthree"),
    "code": ("<pre>add &lt;name&gt;\n  --now</pre>", "    add <name>\n      --now"),
    "tables": (
        "<table><tr><th>A<th>B<tr><td>1<td><p>2</table>",
        "| A | B |\n| --- | --- |\n| 1 | 2 |",
    ),
}


def read_page(path):
    return pages.read_page(Source(path, path.name))


@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
@pytest.mark.parametrize(("source", "body"), MARKDOWN.values(), ids=MARKDOWN)
def test_markdown_becomes_plain_text(write, name, source, body):
    assert read_page(write(name, source)).body == body


@pytest.mark.parametrize(("source", "body"), MDX.values(), ids=MDX)
def test_mdx_loses_its_javascript(write, source, body):
    assert read_page(write("a.mdx", source)).body == body


@pytest.mark.parametrize(("source", "body"), HTML.values(), ids=HTML)
def test_html_becomes_plain_text(write, source, body):
    assert read_page(write("a.html", source)).body == body


def test_braces_are_text_in_markdown_unless_it_is_mdx_by_another_name(write):
    assert read_page(write("a.md", "Type {name}.")).body == "Type {name}."
    assert read_page(write("b.md", "import A from 'a'\n\n<A>{a}</A>\n\nText.")).body == "Text."


@pytest.mark.parametrize(
    ("name", "source", "title", "body"),
    [
        ("a.md", "---\nTitle: 404\n---\n# Lost\n\nText.", "404", "# Lost\n\nText."),
        ("a.md", "+++\ntitle = 'Seats'\n+++\nText.", "Seats", "Text."),
        ("a.md", "## *Paying* us\n\nText.", "Paying us", "Text."),
        ("a.html", "<title>Seats | Acme</title><h1>Seats</h1><p>Text.", "Seats", "Text."),
        ("a.html", "<title>Seats</title><h2>Adding</h2><p>Text.", "Seats", "## Adding\n\nText."),
        ("a.html", "<header><h1>Seats</h1></header><p>Text.", "Seats", "Text."),
        ("adding-seats.md", "Text.", "Adding seats", "Text."),
    ],
)
def test_the_title_is_the_best_that_the_page_offers(write, name, source, title, body):
    page = read_page(write(name, source))
    assert (page.title, page.body) == (title, body)


@pytest.mark.parametrize(
    "head",
    [
        "---\nprivate: true\n---",
        "\n---\nDraft: 'yes'\n---",
        "---\nis_internal: maybe\n---",
        "---\ninternal:\n---",
        "---\npublished: false\n---",
        "---\npublic: true\naudience: [customers, agents]\n---",
        "---\nvisibility: partners\n---",
        "---\ntags: [billing, Internal]\n---",
        "---\nprivate:true\n---",
        "---\ntitle: a: b\n---",
        "---\nprivate: true",
        "+++\ndraft = true\n+++",
        '<meta name="visibility" content="internal">',
    ],
)
def test_a_page_that_is_or_may_be_private_is_not_public(write, head):
    assert not read_page(write("a.md", f"{head}\n\nText.")).public


@pytest.mark.parametrize(
    "fields", ["", "draft: false", "visibility: Public", "published: 2024-01-02", "tags: [billing]"]
)
def test_a_page_that_hides_nothing_is_public(write, fields):
    assert read_page(write("a.md", f"---\n{fields}\n---\nText.")).public


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_page_saved_on_windows_reads_the_same(write, encoding):
    source = "---\r\ntitle: Café\r\ndraft: true\r\n---\r\nIt’s 5 €."
    page = read_page(write("a.md", source, encoding))
    assert (page.title, page.body, page.public) == ("Café", "It’s 5 €.", False)


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("a.html", "<div>a" * 5000, "nested too deeply"),
        ("a.mdx", "Text {oops\n\nMore.", "never closed, at “{oops”"),
        ("a.md", "a" * 2_000_001, "limit of 2 MB"),
    ],
    ids=["deep", "unclosed", "large"],
)
def test_a_page_that_cannot_be_read_is_refused_with_the_cause(write, name, source, cause):
    with pytest.raises(Invalid, match=cause):
        read_page(write(name, source))


def test_a_heading_that_only_respells_the_title_is_not_repeated(write):
    page = read_page(write("a.md", "---\ntitle: Cafe\u0301\n---\n# Café\n\nText."))
    assert page.body == "Text."


def test_front_matter_that_would_stall_its_parser_is_not_read(write):
    page = read_page(write("a.md", f"+++\n{'a.' * 2000}a = 1\n+++\nText."))
    assert (page.understood, page.public, page.body) == (False, False, "Text.")
