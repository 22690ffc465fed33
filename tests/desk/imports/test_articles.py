"""`kitebase import_help`: which files become articles, and what importing again does."""

import pytest

from kitebase.desk.models import MAX_ARTICLE, Article
from tests.support.gate import fresh


def values(field):
    return list(Article.objects.order_by("pk").values_list(field, flat=True))


def test_a_folder_gives_its_pages_and_nothing_else(command, write, tmp_path):
    for name in ["a.md", "deep/b.MDX", "deep/c.html", "LICENSE.txt", ".github/d.md"]:
        write(name, "Text.")
    outcome = command("import_help", tmp_path)
    assert (outcome.summary, outcome.remarks) == ("Articles: 3 added.", "")
    assert values("title") == ["A", "B", "C"]
    assert all(values("public"))


def test_importing_again_updates_however_the_file_is_reached(command, write, tmp_path, monkeypatch):
    write("help/a.md", "Old.")
    write("help/b.md", "Same.")
    command("import_help", tmp_path)
    write("help/a.md", "New.")
    monkeypatch.chdir(tmp_path / "help")
    assert command("import_help", "a.md", "b.md").summary == "Articles: 1 updated, 1 already here."
    assert values("body") == ["New.", "Same."]


def test_two_folders_each_keep_their_index(command, write):
    command("import_help", write("one/index.md", "One.").parent)
    command("import_help", write("two/index.md", "Two.").parent)
    assert values("body") == ["One.", "Two."]


def test_a_moved_folder_is_not_doubled(command, write, tmp_path):
    folder = write("old/a.md", "Text.").parent
    command("import_help", folder)
    command("import_help", folder.rename(tmp_path / "new"))
    assert values("body") == ["Text."]


def test_a_staff_only_article_is_never_published_by_an_import(command, write):
    file = write("a.md", "Old.")
    command("import_help", file, "--staff-only")
    outcome = command("import_help", write("a.md", "---\npublic: true\n---\nNew."))
    assert (values("body"), values("public")) == (["New."], [False])
    assert "stays staff-only" in outcome.remarks


def test_a_copied_or_moved_staff_only_file_is_staff_only_too(command, write):
    file = write("one/a.md", "Secret.")
    command("import_help", file, "--staff-only")
    command("import_help", write("copy/a.md", "Secret."))
    file.unlink()
    command("import_help", write("moved/a.md", "Secret, edited."))
    assert values("public") == [False, False, False]


@pytest.mark.parametrize("source", ["---\ndraft: true\n---\nText.", "---\ndraft: [\n---\nText."])
def test_a_public_article_is_withdrawn_when_its_file_may_be_private(command, write, source):
    command("import_help", write("a.md", "Text."))
    command("import_help", write("a.md", source))
    assert values("public") == [False]


def test_addresses_come_from_front_matter_or_the_base_url_and_are_kept(command, write, tmp_path):
    write("a.md", "---\nurl: https://other.example/a\n---\nA.")
    write("b.md", "---\nurl: /bee/\n---\nB.")
    write("c/index.md", "C.")
    write("d e.mdx", "D.")
    write("f.html", "F.")
    command("import_help", tmp_path, "--base-url", "https://help.example/en")
    command("import_help", tmp_path)
    assert values("url") == [
        "https://other.example/a",
        *(f"https://help.example/en/{route}" for route in ["bee/", "c", "d%20e", "f.html"]),
    ]


def test_a_base_url_that_is_no_web_address_stops_the_import(command, write):
    outcome = command("import_help", write("a.md", "Text."), "--base-url", "help.example")
    assert "--base-url: “help.example” is not a web address" in outcome.remarks
    assert not Article.objects.exists()


def test_what_is_refused_is_listed_and_the_rest_comes_in(command, write, tmp_path):
    write("help/a.md", "a" * (MAX_ARTICLE + 1))
    write("help/b.md", "Text\0.")
    write("other/c.txt", "Text.")
    outcome = command("import_help", *(tmp_path / name for name in ["gone", "other", "help"]))
    assert outcome.failed
    assert "gone: There is no such file or folder." in outcome.remarks
    assert "other: It holds no Markdown or HTML files." in outcome.remarks
    assert "a.md: The text has 200,001 characters; the limit is 200,000." in outcome.remarks
    assert values("title") == ["B"]


def test_pages_with_no_text_or_with_gaps_are_mentioned(command, write):
    outcome = command("import_help", write("a.md", ""), write("b.mdx", "Pay {price}."))
    assert not outcome.failed
    assert "a.md: It has no text" in outcome.remarks
    assert "b.mdx: Text that MDX expressions would fill in was left out." in outcome.remarks


def test_a_correction_stays_until_the_file_changes_too(command, write):
    file = write("a.md", "Old.")
    command("import_help", file)
    Article.objects.update(body="Corrected.")
    outcome = command("import_help", file)
    assert (outcome.summary, values("body")) == ("Articles: 1 already here.", ["Corrected."])
    assert "corrected here, and stays" in outcome.remarks
    assert "replaces the corrections" in command("import_help", write("a.md", "New.")).remarks
    assert values("body") == ["New."]


def test_the_admin_sites_history_tells_of_a_correction_from_the_first_release(
    command, write, client, admin
):
    file = write("a.md", "Old.")
    article = Article.objects.create(title="A", body="Old.", imported_as=str(file.resolve()))
    client.force_login(admin)
    client.post(f"/admin/desk/article/{article.pk}/change/", {"title": "A", "body": "Corrected."})
    assert command("import_help", file).summary == "Articles: 1 already here."
    assert fresh(article).body == "Corrected."


def test_a_changed_file_makes_a_draft_that_rests_on_it_stale(command, write, proposer):
    command("import_help", write("zeppelins.md", "They fly on Monday."))
    proposer.call("search_help", query="zeppelins")
    card = proposer.reply("They fly on Monday.")
    command("import_help", write("zeppelins.md", "They fly on Friday."))
    assert fresh(card).status == "stale"


def test_the_kinds_of_file_that_a_folder_gave_nothing_of_are_named(command, write, tmp_path):
    for name in ["a.md", "b.pdf", "c.pdf", "d.rst"]:
        write(name, "Text.")
    assert "“*.pdf”, “*.rst”." in command("import_help", tmp_path).account


def test_an_article_from_before_imports_kept_marks_is_known_by_its_file(command, write, tmp_path):
    text = "# A\n\n## Plans\n\nPlan | Seats\n-|-\nFree | 3\n\n<Table rows={[['a', 'b']]} />"
    origin = write("one/a.mdx", text)
    old = "Plans\n\nPlan | Seats\nFree | 3"
    Article.objects.create(title="A", body=old, imported_as=str(origin.resolve()))
    command("import_help", write("copy/a.mdx", text))
    assert values("public") == [False, False]
    Article.objects.last().delete()
    moved = origin.parent.rename(tmp_path / "moved")
    assert command("import_help", moved).summary == "Articles: 1 updated."
    assert values("body")[0].startswith("## Plans\n\n| Plan | Seats |\n")
