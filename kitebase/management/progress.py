"""Says on standard error how far a long command has got."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import OutputWrapper
from rich.console import Console
from rich.progress import Progress as Bar

from approvals.plumbing.chunks import Progress


@contextmanager
def progress(doing: str, stderr: OutputWrapper) -> Iterator[Progress]:
    """A bar on a terminal. In a log, a line for each tenth, short of the last."""
    if stderr.isatty():
        with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(doing, total=1)
            yield lambda share: bar.update(task, completed=share)
        return
    said = {0, 10}

    def say(share: float) -> None:
        if (tenth := int(share * 10)) not in said:
            said.add(tenth)
            stderr.write(f"{doing}: {tenth * 10}%")

    yield say
