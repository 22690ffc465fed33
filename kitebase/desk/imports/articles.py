"""Keeps the help articles in step with the files that they came from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urljoin

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import accept
from kitebase.desk.articles import article_changed
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers import records
from kitebase.desk.imports.readers.helpdesk_articles import HelpdeskArticle
from kitebase.desk.imports.readers.pages import HTML, SUFFIXES, Page, read_page
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.models import MAX_ARTICLE, Article

FOLDERS_UNKNOWN = (
    "Freshdesk's articles don't say who may open their folder, so the published ones are public. "
    "Import a restricted folder with --staff-only."
)


def import_help(sources: Sequence[Source], options: Options, report: Report) -> None:
    for source in sources:
        with report.refusing(source):
            if source.path.is_dir():
                _import_folder(source, options, report)
            elif not source.path.exists():
                raise Invalid("There is no such file or folder.")
            elif source.suffix in SUFFIXES:
                _import_page(source, Path(Path(source.name).name), source, options, report)
            elif source.suffix in records.SUFFIXES:
                _import_records(source, options, report)
            else:
                report.warn(source, "It is not Markdown, HTML or JSON, so it was passed over.")


def _import_folder(folder: Source, options: Options, report: Report) -> None:
    paths = _pages_in(folder.path)
    if not paths:
        raise Invalid("It holds no Markdown or HTML files.")
    for done, path in enumerate(paths):
        if report.progress:
            report.progress(folder.name, done / len(paths))
        with report.refusing(path):
            file = Source(path, str(path), folder.encoding)
            _import_page(file, path.relative_to(folder.path), folder, options, report)


def _import_page(
    file: Source, route: Path, given: Source, options: Options, report: Report
) -> None:
    page = read_page(file)
    if page.has_gaps:
        report.warn(given, "Text that MDX expressions would fill in was left out.")
    origin = f"upload:{file.name}" if file.uploaded else str(file.path.resolve())
    page = replace(page, url=_address(page, route, options.base_url))
    _store(page, origin, file.name, options, report)


def _import_records(source: Source, options: Options, report: Report) -> None:
    for record in records.read(source, report):
        with report.refusing(record.place):
            if record.kind is not records.Kind.ARTICLE:
                raise Invalid("It is not a Zendesk or Freshdesk help article.")
            article = record.parsed(HelpdeskArticle)
            if article.folder_decides and not options.staff_only:
                report.warn(source, FOLDERS_UNKNOWN)
            page = article.page()
            page = replace(page, url=_address(page, Path(str(article.id)), options.base_url))
            _store(page, article.origin, record.place, options, report)


def web_address(url: str) -> str:
    try:
        URLValidator(schemes=["http", "https"])(url)
    except ValidationError:
        raise Invalid(
            f"“{url:.100}” is not a web address like https://help.example.com/."
        ) from None
    return accept(url, name="web address", limit=500)


def _pages_in(path: Path) -> list[Path]:
    return [
        file
        for file in sorted(path.rglob("*"))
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


def _store(page: Page, origin: str, place: str, options: Options, report: Report) -> None:
    with options.transaction():
        _save(replace(page, public=page.public and not options.staff_only), origin, place, report)


def _save(page: Page, origin: str, file: str, report: Report) -> None:
    url, public = page.url, page.public
    source = accept(origin, name="file's path", limit=500)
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

    audience = "public" if public else "staff only"
    report.show({"Title": title, "Text": body, "Readers": audience, "Address": url})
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
        article_changed(article.pk)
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
        (twin for twin in twins if _has_moved(Path(twin.imported_as))), None
    )


def _has_moved(origin: Path) -> bool:
    """An article from a helpdesk or an upload never had a path."""
    return origin.is_absolute() and not origin.exists()
