"""The form that sets a rehearsal up."""

import re
from typing import Any

from django import forms
from django.conf import settings

from agent.models import OFFLINE
from agent.prices import SHIPPED
from approvals.gate import review_queue
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Conflict
from approvals.plumbing.text import clean
from kitebase.desk.models import Pin, Practice, Rehearsal, Take, Ticket
from kitebase.desk.rehearsals import casting
from kitebase.desk.rehearsals.plans import Plan

LATEST, CHOSEN, PINNED = "latest", "chosen", "pinned"
EARLIER_OFFERED = 10
KEY = re.compile(r"(?:[^\W\d_]+ ?\W? ?)?\d+|[^\s,;]+")
"""However a person writes one in a list: KITE-151, #151, kite 151."""


class PlanForm(forms.Form):
    """A draft comes in from its own editor, under the name that it has there."""

    tickets = forms.ChoiceField()
    count = forms.IntegerField(
        label="How many", min_value=1, max_value=casting.MOST, required=False
    )
    topic = forms.ChoiceField(required=False)
    keys = forms.CharField(label="Their keys", required=False, max_length=20 * casting.MOST)
    model = forms.ChoiceField()
    text = forms.CharField(widget=forms.HiddenInput, required=False, strip=False)
    source = forms.CharField(widget=forms.HiddenInput, required=False, strip=False)
    lesson = forms.IntegerField(
        widget=forms.HiddenInput, required=False, min_value=1, max_value=2**62
    )

    def __init__(self, given: dict[str, Any]) -> None:
        """A draft is tried on the last rehearsal's tickets, so that the two can be compared."""
        has_a_draft = any(map(given.get, ("text", "source", "lesson")))
        ended = Rehearsal.objects.exclude(ending="").only("title").order_by("-pk")
        last = ended.filter(takes__outcome__in=Take.RESULTS).first() if has_a_draft else None
        usual = {"tickets": last.pk if last else LATEST, "count": casting.USUAL}
        super().__init__(usual | {"model": settings.AGENT_MODEL} | given)
        asked = str(self.data["tickets"])
        earlier = {
            *ended[:EARLIER_OFFERED],
            *ended.filter(pk=int(asked[:18]) if asked.isdecimal() else 0),
        }
        pins = Pin.objects.count()
        self._offer(
            "tickets",
            {LATEST: "The latest that the team has answered", CHOSEN: "Chosen ones"}
            | ({PINNED: f"The standing set ({pins} pinned)"} if pins else {})
            | {str(e.pk): f"Those of {e}: {e.title}" for e in sorted(earlier, key=lambda e: -e.pk)},
        )
        topics = Practice.current().topics or _topics_in_use()
        self._offer("topic", {"": "Any"} | {topic: topic for topic in topics})
        self._offer("model", {model: model for model in _models()})

    def plan(self) -> Plan:
        given = self.cleaned_data
        plan = Plan(self._cast(), given["model"])
        if given["lesson"]:
            if (card := review_queue.CARDS.filter(pk=given["lesson"]).first()) is None:
                raise Conflict("There is no such lesson.")
            return plan.with_lesson(card)
        plan = plan.with_playbook(clean(given["text"])) if given["text"] else plan
        return plan.with_policy(clean(given["source"])) if given["source"] else plan

    def _cast(self) -> casting.Cast:
        given = self.cleaned_data
        if given["tickets"] == LATEST:
            return casting.latest(given["count"] or casting.USUAL, given["topic"])
        if given["tickets"] == CHOSEN:
            return casting.chosen(KEY.findall(given["keys"]))
        if given["tickets"] == PINNED:
            return casting.pinned()
        return casting.same_as(Rehearsal.objects.get(pk=given["tickets"]))

    def _offer(self, name: str, choices: dict[str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(choices.items())


class CapForm(forms.Form):
    cap = forms.DecimalField(label="Stop at, in US dollars", max_digits=9, decimal_places=2)


def _topics_in_use() -> list[str]:
    topics = Ticket.objects.exclude(topic="").values_list("topic", flat=True)
    return list(topics.order_by("topic").distinct()[:100])


def _models() -> list[str]:
    """Those with a price, since a cap needs one. Without a key, there is only the desk's own."""
    priced = sorted({*SHIPPED, *current_policy().prices} - {OFFLINE})
    return list(
        dict.fromkeys([settings.AGENT_MODEL, *(priced if settings.ANTHROPIC_API_KEY else [])])
    )
