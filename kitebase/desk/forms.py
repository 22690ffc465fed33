"""The desk's forms. Limits on text are the services' to enforce."""

from operator import itemgetter
from typing import Any

from django import forms
from django.http import QueryDict

from approvals.models import User
from approvals.models.active_policy import current_policy
from approvals.policy.terms import Mode
from approvals.tools.consults import ProposePlan
from approvals.tools.registry import offered
from kitebase.desk.models import Practice, Ticket
from kitebase.desk.reply_fields import extras
from kitebase.desk.translation.languages import LANGUAGES, language_name


class NewTicketForm(forms.Form):
    customer_email = forms.EmailField(label="Customer's e-mail")
    customer_name = forms.CharField(label="Customer's name (optional)", required=False)
    subject = forms.CharField()
    body = forms.CharField(label="What they wrote", widget=forms.Textarea)


class ExtrasForm(forms.Form):
    """What a teammate's own reply may have beside its text."""

    wait_days = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, ticket: Ticket, data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        self.fields.update(extras(ticket.key))


class RunForm(forms.Form):
    MODES = {
        Mode.ASK: "Ask before each change",
        Mode.PLAN: "Plan first, then ask before each change",
        Mode.READ_ONLY: "Only read",
        Mode.ACCEPT_WRITES: "Do what can be undone, ask for the rest",
        Mode.UNATTENDED: "Unattended: ask only where it must",
    }

    mode = forms.TypedChoiceField(coerce=Mode, required=False, empty_value=Mode.ASK)
    checkpoint = forms.BooleanField(label="Check in before changing anything", required=False)
    without = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        unattended = current_policy().allow_unattended
        modes = [
            each for each in self.MODES.items() if unattended or each[0] is not Mode.UNATTENDED
        ]
        self.fields["mode"].choices = modes  # type: ignore[attr-defined]
        optional = [(name, name) for name in sorted(offered()) if name != ProposePlan.name]
        self.fields["without"].choices = optional  # type: ignore[attr-defined]

    def clean(self) -> dict[str, object]:
        without = self.cleaned_data.get("without", [])
        tools = [name for name in offered() if name not in without]
        return {name: self.cleaned_data.get(name) for name in ("mode", "checkpoint")} | {
            "tools": tools
        }


class FieldsForm(forms.Form):
    """A ticket's fields. Each is saved by itself, through a form that is named after it."""

    status = forms.ChoiceField(choices=Ticket.Status.choices, required=False)
    assignee = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="No one")
    priority = forms.ChoiceField(choices=Ticket.Priority.choices, required=False)
    topic = forms.ChoiceField(required=False)
    language = forms.ChoiceField(required=False)

    def __init__(self, ticket: Ticket, practice: Practice, data: QueryDict | None = None) -> None:
        initial = {name: ticket.serializable_value(name) for name in self.base_fields}
        super().__init__(data, initial=initial, auto_id="field-%s")
        team = User.objects.team() | User.objects.filter(pk=ticket.assignee_id or 0)
        topics = dict.fromkeys(filter(None, [*practice.topics, ticket.topic]))
        theirs = {ticket.language: language_name(ticket.language)} if ticket.language else {}
        languages = sorted((LANGUAGES | theirs).items(), key=itemgetter(1))
        fields: dict[str, Any] = self.fields
        fields["assignee"].queryset = team
        fields["topic"].choices = [("", "None"), *((each, each) for each in topics)]
        fields["language"].choices = [("", "Not known"), *languages]

    def is_given(self, name: str) -> bool:
        """A script may post every field, each with the value that it began from."""
        value = self.data.get(name)
        is_needed = name in ("status", "priority")
        return (
            value is not None
            and value != self.data.get(f"initial-{name}")
            and bool(value or not is_needed)
        )
