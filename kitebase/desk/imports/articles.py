"""Imports help articles from folders, pages and helpdesks' JSON."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urljoin

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import accept
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.ledger import Ledger
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers import json_stream, records
from kitebase.desk.imports.readers.helpdesk_articles import HelpdeskArticle
from kitebase.desk.imports.readers.pages import HTML, SUFFIXES, Page, read_page
from kitebase.desk.imports.report import Report
from kitebase.desk.imports.shelf import UPLOAD, Shelf

FOLDERS_UNKNOWN = (
    "Freshdesk's articles don't say who may open their folder, so the published ones are public. "
    "Import a restricted folder with --staff-only."
)


def import_help(
    sources: Sequence[Source], options: Options, report: Report, ledger: Ledger
) -> None:
    shelf = Shelf(report, ledger, options.staff_only)
    for source in sources:
        with report.refusing(source):
            if source.path.is_dir():
                _import_folder(source, options, shelf)
            elif not source.path.exists():
                raise Invalid("There is no such file or folder.")
            elif source.suffix in SUFFIXES:
                _import_page(source, Path(Path(source.name).name), source, options, shelf)
            elif source.suffix in json_stream.SUFFIXES:
                _import_records(source, options, shelf)
            else:
                report.warn(source, "It is not Markdown, HTML or JSON, so it was passed over.")


def _import_folder(folder: Source, options: Options, shelf: Shelf) -> None:
    report = shelf.report
    files = _files_in(folder.path)
    paths = [file for file in files if file.suffix.lower() in SUFFIXES]
    if not paths:
        raise Invalid("It holds no Markdown or HTML files.")
    others = {f"*{file.suffix}" if file.suffix else file.name for file in set(files) - set(paths)}
    report.did_not_use(folder, sorted(others))
    for done, path in enumerate(paths):
        if report.progress:
            report.progress(folder.name, done / len(paths))
        with report.refusing(path):
            file = Source(path, str(path), folder.named_encoding)
            _import_page(file, path.relative_to(folder.path), folder, options, shelf)


def _import_page(file: Source, route: Path, given: Source, options: Options, shelf: Shelf) -> None:
    page = read_page(file)
    shelf.report.opened(file)
    if page.has_gaps:
        shelf.report.warn(given, "Text that MDX expressions would fill in was left out.")
    origin = f"{UPLOAD}{file.name}" if file.uploaded else str(file.path.resolve())
    shelf.put(replace(page, url=_address(page, route, options.base_url)), origin, file.name)


def _import_records(source: Source, options: Options, shelf: Shelf) -> None:
    report = shelf.report
    for record in records.read(source, report):
        with report.refusing(record.place):
            if record.kind is not records.Kind.ARTICLE:
                raise Invalid("It is not a Zendesk or Freshdesk help article.")
            report.did_not_use(source, record.unused_by(HelpdeskArticle))
            article = record.parsed(HelpdeskArticle)
            if article.folder_decides and not options.staff_only:
                report.warn(source, FOLDERS_UNKNOWN)
            page = article.page()
            page = replace(page, url=_address(page, Path(str(article.id)), options.base_url))
            shelf.put(page, article.origin, record.place)
    report.opened(source)


def web_address(url: str) -> str:
    try:
        URLValidator(schemes=["http", "https"])(url)
    except ValidationError:
        raise Invalid(
            f"“{url:.100}” is not a web address like https://help.example.com/."
        ) from None
    return accept(url, name="web address", limit=500)


def _files_in(path: Path) -> list[Path]:
    return [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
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
