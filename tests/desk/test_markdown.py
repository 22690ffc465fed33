"""The team's Markdown, as pages show it."""

import pytest
from bs4 import BeautifulSoup
from django.template import Context, Template


def drawn(source):
    html = Template("{% load desk %}{{ source|markdown }}").render(Context({"source": source}))
    return BeautifulSoup(html, "lxml").div


def test_headings_lists_tables_and_links_are_drawn():
    page = drawn("# Plans\n\n- [Team](https://a.example/t)\n\n|Seats|\n|-:|\n|5|\n\nOne\nTwo")
    assert (page.h2.text, page.li.a["href"], page.td.text) == ("Plans", "https://a.example/t", "5")
    assert page.br
    assert not page.select("h1, [style]")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("A <img src=x onerror=alert(1)>", "A <img src=x onerror=alert(1)>"),
        ("![The menu](https://a.example/menu.png)", "[Picture: The menu]"),
        ("[Go](javascript:alert(1))", "[Go](javascript:alert(1))"),
        ("[Go](JAVA&#83;CRIPT:go)", "[Go](JAVASCRIPT:go)"),
        ("[Go](data:image/png;base64,AA)", "[Go](data:image/png;base64,AA)"),
    ],
)
def test_nothing_in_it_runs_or_loads(source, shown):
    page = drawn(source)
    assert [tag.name for tag in page.find_all()] == ["p"]
    assert page.p.text == shown
