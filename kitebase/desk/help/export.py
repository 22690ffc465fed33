"""All the articles as a ZIP of Markdown files, whose folder `import_help` reads."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import yaml
from django.utils.text import slugify

from kitebase.desk.models import Article


def zipped() -> bytes:
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for article in Article.objects.order_by("pk").iterator(100):
            front = {"title": article.title, "public": article.public, "url": article.url}
            head = yaml.safe_dump(front, allow_unicode=True, sort_keys=False)
            name = slugify(f"{article.pk} {article.title:.60}")
            archive.writestr(f"articles/{name}.md", f"---\n{head}---\n\n{article.body}\n")
    return content.getvalue()
