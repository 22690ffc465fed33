"""The form for the desk's working hours, target and topics."""

import hashlib
import re
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from typing import Any

from django import forms
from django.http import QueryDict

from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import accept
from approvals.policy.conditions import texts_in
from approvals.views.versions import ShowsNewerVersion
from kitebase.desk.models import MAX_TOPIC, WEEKDAYS, Practice
from kitebase.desk.practice import notation

MOST_TOPICS = 30
LONGEST_TARGET = timedelta(hours=720)
TOPIC = "topic_"
TOPICS_CHANGED = (
    "Someone changed the topics while you were editing. They are shown below as they now stand, "
    "and nothing of yours has been saved yet."
)


class Typed(forms.CharField):
    """Text, which `read` turns into a value."""

    def __init__(self, read: Callable[[str], Any], *, limit: int = 100, **options: Any) -> None:
        super().__init__(required=False, max_length=limit, show_hidden_initial=True, **options)
        self.read = read

    def clean(self, value: Any) -> Any:
        try:
            return self.read(super().clean(value))
        except Invalid as refusal:
            raise forms.ValidationError(str(refusal)) from None


def _topic(text: str) -> str:
    return " ".join(accept(text, name="topic", limit=MAX_TOPIC, required=False).split())


def _topics(text: str) -> list[str]:
    return [topic for part in re.split(r"[,;\n]", text) if (topic := _topic(part))]


class PracticeForm(ShowsNewerVersion, forms.Form):
    """Each topic has a field of its own, so that a new name can be told from a new topic."""

    def __init__(self, practice: Practice, data: QueryDict | None = None) -> None:
        self.practice = practice
        self.topics = {_field_of(topic): topic for topic in practice.topics}
        if data is not None:
            data = data.copy()
            for name, topic in self.topics.items():
                data.setdefault(name, topic)
        super().__init__(data)
        self.fields.update(self._fields())

    def _fields(self) -> dict[str, forms.Field]:
        week = zip(WEEKDAYS, self.practice.week, strict=True)
        closed = forms.TextInput({"placeholder": "Closed" if self.practice.hours else ""})
        return {
            **{
                day: Typed(notation.read_shifts, initial=notation.write_shifts(on), widget=closed)
                for day, on in week
            },
            "holidays": Typed(
                notation.read_days,
                limit=10_000,
                initial=notation.write_days(self.practice.holidays),
                widget=forms.Textarea({"rows": 4}),
                help_text="One to a line, like 25 Dec 2026, or 24 Dec 2026 to 1 Jan 2027.",
            ),
            "target": Typed(
                notation.read_length,
                label="Reply within",
                initial=notation.write_length(self.practice.target),
                help_text="In working time, like 4 h or 45 min. Leave it empty for no target.",
            ),
            **{
                name: Typed(_topic, limit=MAX_TOPIC, label=f"Topic {topic}", initial=topic)
                for name, topic in self.topics.items()
            },
            "new_topics": Typed(
                _topics, limit=2_000, label="Add topics", help_text="Separate them with commas."
            ),
        }

    def clean_target(self) -> timedelta | None:
        target: timedelta | None = self.cleaned_data["target"]
        if target and target > LONGEST_TARGET:
            longest = notation.write_length(LONGEST_TARGET)
            raise forms.ValidationError(f"A target can be up to {longest}.")
        return target

    def clean(self) -> dict[str, Any] | None:
        super().clean()
        if {name for name in self.data if name.startswith(TOPIC)} - self.topics.keys():
            self.add_error(None, TOPICS_CHANGED)
        if self.errors:
            return None
        if len(self._listed()) > MOST_TOPICS:
            self.add_error("new_topics", f"There can be up to {MOST_TOPICS} topics.")
            return None
        # A rule that asks about a topic would stop asking, and no one would notice.
        for old, new in self.renamed().items():
            if rule := _rule_that_tests(old):
                then = f"test “{new}” instead" if new else "do without it"
                problem = f"The policy's rule {rule} tests “{old}”. An admin must have it {then}."
                self.add_error(_field_of(old), problem)
        return None

    def wanted(self) -> Practice:
        typed = self.cleaned_data
        holidays: list[date] = typed["holidays"]
        return Practice(
            pk=self.practice.pk,
            hours={day: [list(shift) for shift in typed[day]] for day in WEEKDAYS if typed[day]},
            closed_days=[day.isoformat() for day in holidays],
            target=typed["target"],
            exercise_one_in=self.practice.exercise_one_in,
            topics=list(self._listed().values()),
        )

    def renamed(self) -> dict[str, str]:
        """The new name of each topic that has one, which is empty if it is removed."""
        listed = self._listed()
        typed = {old: self.cleaned_data[name] or old for name, old in self.topics.items()}
        names = {old: listed.get(new.casefold(), "") for old, new in typed.items()}
        return {old: new for old, new in names.items() if new != old}

    def _listed(self) -> Mapping[str, str]:
        """Names that differ only in case are one topic. One that was left alone is spelt best."""
        typed = [
            *(self.cleaned_data[name] for name in self.topics),
            *self.cleaned_data["new_topics"],
        ]
        listed: dict[str, str] = {}
        for topic in filter(None, typed):
            if topic.casefold() not in listed or topic in self.practice.topics:
                listed[topic.casefold()] = topic
        return listed


def _field_of(topic: str) -> str:
    return TOPIC + hashlib.sha256(topic.encode()).hexdigest()[:12]


def _rule_that_tests(topic: str) -> str:
    rules = (rule for rule in current_policy().rules if "topic" in rule.when)
    return next((rule.name for rule in rules if topic in texts_in(rule.when)), "")
