"""The preview's menus, in which a file's headings and status words are mapped."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from kitebase.desk.imports.forms import OptionsForm
from kitebase.desk.imports.models import Upload
from kitebase.desk.imports.readers.layout import SKIP
from kitebase.desk.imports.readers.statuses import MEANINGS

UNKNOWN = {"": "Unknown, so open"}


@dataclass(frozen=True)
class Menu:
    word: str
    detail: str
    labels: Mapping[str, object]
    line: str
    """The option that a choice stands for, with the word and the choice left open."""
    read_as: str
    asked: Collection[str]
    is_outdated: bool
    """The preview that was asked for is not ready yet."""

    @property
    def shown(self) -> str:
        asked = (each for each in self.labels if self._line(each) in self.asked)
        return next(asked, self.read_as) if self.is_outdated else self.read_as

    @property
    def choices(self) -> list[tuple[str, object, bool]]:
        """What Kitebase chose by itself has no value, so that it gives way to a person's choice."""
        shown = self.shown
        values = {each: self._line(each) for each in self.labels}
        if values[shown] not in self.asked:
            values[shown] = ""
        return [(values[each], label, each == shown) for each, label in self.labels.items()]

    def _line(self, choice: str) -> str:
        return self.line.format(word=self.word, choice=choice)


def of_columns(upload: Upload, form: OptionsForm) -> list[Menu]:
    uses, asked = form.layout.uses, form.choices.get("columns", [])
    return [
        Menu(
            text,
            heading["example"],
            uses,
            "{choice}={word}",
            heading["used_as"] or SKIP,
            asked,
            upload.is_working,
        )
        for text, heading in upload.headings.items()
    ]


def of_statuses(upload: Upload, form: OptionsForm) -> list[Menu]:
    return [
        Menu(
            word,
            f"{status['count']:,}",
            MEANINGS if status["means"] else UNKNOWN | MEANINGS,
            "{word}={choice}",
            status["means"],
            form.choices.get("statuses", []),
            upload.is_working,
        )
        for word, status in upload.statuses.items()
    ]
