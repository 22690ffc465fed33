"""The manual's examples, for tests to run."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    fenced = rf"^ *```{language}\n(.*?)^ *```"
    blocks = re.findall(fenced, (DOCS / page).read_text(), re.M | re.S)
    assert blocks
    return "\n".join(blocks)
