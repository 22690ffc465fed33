"""A search of 100 help articles and of 10,000, by keywords and by meaning.

The 100 are sections of the manual. The rest are copies of them, so that each word is a hundred
times as common. A copy's weights and vectors are its original's, with noise added.
"""

import random
import re
from collections import defaultdict
from itertools import product
from statistics import median
from time import perf_counter

from tests.benchmarks import desk  # isort: skip

import numpy as np
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from kitebase.desk.help import embedding
from kitebase.desk.help.finding import SHOWN, find
from kitebase.desk.models import Article, Embedder, Embedding
from tests.support.docs import DOCS

FEW, MANY = 100, 10_000
QUESTIONS, ROUNDS = 40, 5
NOISE = 12
WAYS = ("keywords", "meaning")


def publish():
    manual = "\n".join(page.read_text("utf-8") for page in sorted(DOCS.glob("*.md")))
    sections = re.findall(r"^#+ (.+)\n((?s:.*?))(?=^#+ )", manual, re.M)
    for title, body in sorted(sections, key=lambda each: -len(each[1]))[:FEW]:
        Article.objects.create(title=title, body=body, public=True)
    embedding.run(Embedder.objects.create(due_at=timezone.now()).pk)
    assert Embedding.objects.count() == FEW, Embedder.objects.get().problem


def questions():
    """A title, and a few words that stand together under it."""
    chance = random.Random(0)
    for article in chance.sample(list(Article.objects.order_by("pk")), QUESTIONS):
        words = re.findall(r"[a-z]{3,}", article.body)
        at = chance.randrange(len(words) - 4)
        yield " ".join([article.title, *words[at : at + 4]])


@transaction.atomic
def copy():
    originals, noise = list(Embedding.objects.all()), np.random.default_rng(0)
    for shift in range(FEW, MANY, FEW):
        desk.sql(
            "INSERT INTO desk_article (id, title, body, public, url, imported_as, updated_at)"
            f" SELECT id + {shift}, title, body, public, url, imported_as, updated_at"
            f" FROM desk_article WHERE id <= {FEW}"
        )
        desk.sql(
            "INSERT INTO desk_keyword (article_id, term, weight, public)"
            f" SELECT article_id + {shift}, term, weight * (800 + id * {shift + 1} % 397) / 1000,"
            f" public FROM desk_keyword WHERE article_id <= {FEW}"
        )
        Embedding.objects.bulk_create(perturbed(each, shift, noise) for each in originals)


def perturbed(original, shift, noise):
    vectors = np.frombuffer(original.vectors, np.int8)
    vectors = (vectors + noise.normal(0, NOISE, len(vectors))).clip(-127, 127).astype(np.int8)
    return Embedding(
        article_id=original.article_id + shift,
        model=original.model,
        public=original.public,
        starts=original.starts,
        signs=np.packbits(vectors > 0).tobytes(),
        vectors=vectors.tobytes(),
    )


def milliseconds(question, by_meaning):
    began = perf_counter()
    found = find(question, limit=SHOWN, by_meaning=by_meaning)
    assert all(item.passage and bool(item.cosines) == by_meaning for item in found.items)
    assert found.items
    return (perf_counter() - began) * 1_000


def set_aside():
    """The name of a copy of the database as it now is."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        desk.sql(f"VACUUM INTO '{name}_few'")
    else:
        use("postgres")
        desk.sql(f'CREATE DATABASE "{name}_few" TEMPLATE "{name}"')
        use(name)
    return f"{name}_few"


def use(name):
    if connection.vendor == "postgresql":
        desk.use_database(name)
    else:
        connection.close()
        connection.settings_dict["NAME"] = name


def times(asked, desks):
    """The desks take turns, and each question's least time counts, since load only adds to it."""
    took = defaultdict(list)
    for _, name in product(range(ROUNDS), desks):
        use(name)
        took["after a change", name].append([milliseconds(asked[0], True)])
        for way in WAYS:
            took[way, name].append([milliseconds(each, way == "meaning") for each in asked])
    return {
        way: [median(map(min, zip(*took[way, name], strict=True))) for name in desks]
        for way in (*WAYS, "after a change")
    }


def main():
    settings.SEARCH_MODEL = ""
    call_command("migrate", verbosity=0)
    publish()
    asked, desks = list(questions()), [set_aside(), connection.settings_dict["NAME"]]
    copy()
    assert Article.objects.count() == MANY
    for name in desks if connection.vendor == "postgresql" else ():
        use(name)
        desk.sql("VACUUM ANALYZE")
    took, vendor = times(asked, desks), connection.vendor
    desk.report(
        **{f"search_100x_{vendor}_{way}": took[way][1] / took[way][0] for way in WAYS},
        **{f"search_ms_{vendor}": took},
    )


main()
