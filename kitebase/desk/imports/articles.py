"""Keeps the help articles in step with the files that they came from."""

from pathlib import Path
from urllib.parse import quote, urljoin

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction

from approvals.errors import Invalid
from approvals.text import accept
from kitebase.desk.imports.pages import HTML, SUFFIXES, Page, read_page
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.models import MAX_ARTICLE, Article


def import_help(path: Path, *, staff_only: bool, base_url: str, report: Report) -> None:
    files = _pages_in(path)
    if not path.exists():
        report.refuse(path, "There is no such file or folder.")
    elif path.is_dir() and not files:
        report.refuse(path, "It holds no Markdown or HTML files.")
    elif not files:
        report.warn(path, "It is not Markdown or HTML, so it was passed over.")
    for file in files:
        try:
            page = read_page(file)
            if page.has_gaps:
                report.warn(path, "Text that MDX expressions would fill in was left out.")
            place = file.relative_to(path if path.is_dir() else path.parent)
            url = _address(page, place, base_url)
            _store(page, file, url=url, public=page.public and not staff_only, report=report)
        except Invalid as error:
            report.refuse(file, error)


def web_address(url: str) -> str:
    try:
        URLValidator(schemes=["http", "https"])(url)
    except ValidationError:
        raise Invalid(
            f"“{url:.100}” is not a web address like https://help.example.com/."
        ) from None
    return accept(url, name="web address", limit=500)


def _pages_in(path: Path) -> list[Path]:
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [
        file
        for file in files
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and not any(p.startswith(".") or p == "node_modules" for p in file.relative_to(path).parts)
    ]


def _address(page: Page, place: Path, base_url: str) -> str:
    if "://" in page.url:
        return web_address(page.url)
    if not base_url:
        return ""
    # A site generator serves a.md at a, and index.md at its folder. HTML is served as it is.
    if place.suffix.lower() not in HTML:
        place = place.parent if place.stem.lower() == "index" else place.with_suffix("")
    route = page.url.lstrip("/") or quote(bytes(place))
    return web_address(urljoin(f"{base_url.rstrip('/')}/", f"./{route}"))


@transaction.atomic
def _store(page: Page, file: Path, *, url: str, public: bool, report: Report) -> None:
    source = accept(str(file.resolve()), name="file's path", limit=500)
    title = accept(page.title, name="title", limit=300)
    body = accept(page.body, name="text", limit=MAX_ARTICLE, required=False)
    article = _imported_before(source, title, body)
    if not body and not article:
        report.warn(file, "It has no text, so it was passed over.")
        return
    if not page.understood:
        report.warn(file, "Its front matter can't be read, so it is staff-only.")
    if public and (not article.public if article else _staff_only_elsewhere(title, body)):
        report.warn(file, "It stays staff-only. To publish it, tick “Public” in the admin site.")
        public = False

    fields = {"imported_as": source, "title": title, "body": body, "public": public}
    if url:
        fields["url"] = url
    if article is None:
        Article.objects.create(**fields)
        report.count(Change.ADDED)
    elif all(getattr(article, name) == value for name, value in fields.items()):
        report.count(Change.UNCHANGED)
    else:
        Article.objects.update_or_create(pk=article.pk, defaults=fields)
        report.count(Change.UPDATED)


def _staff_only_elsewhere(title: str, body: str) -> bool:
    """A file that was copied, or moved and edited, makes a new article but is no less private."""
    namesakes = Article.objects.exclude(imported_as="").filter(title=title, public=False)
    return any(each.body == body or not Path(each.imported_as).exists() for each in namesakes)


def _imported_before(source: str, title: str, body: str) -> Article | None:
    """The article from this file, or the same text from a file that has since been moved."""
    imported = Article.objects.exclude(imported_as="").select_for_update()
    twins = imported.filter(title=title, body=body)
    return imported.filter(imported_as=source).first() or next(
        (twin for twin in twins if not Path(twin.imported_as).exists()), None
    )
