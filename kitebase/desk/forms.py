"""The desk's forms. Limits on text are the services' to enforce."""

from django import forms
from django.http import QueryDict

from approvals.models import User
from approvals.models.active_policy import current_policy
from approvals.policy.terms import Mode
from approvals.tools import registered
from approvals.tools.consults import ProposePlan
from kitebase.desk.models import Ticket
from kitebase.desk.reply_fields import extras


class NewTicketForm(forms.Form):
    customer_email = forms.EmailField(label="Customer's e-mail")
    customer_name = forms.CharField(label="Customer's name (optional)", required=False)
    subject = forms.CharField()
    body = forms.CharField(label="What they wrote", widget=forms.Textarea)


class ExtrasForm(forms.Form):
    """What a teammate's own reply may have beside its text."""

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
        optional = [(name, name) for name in sorted(registered()) if name != ProposePlan.name]
        self.fields["without"].choices = optional  # type: ignore[attr-defined]

    def clean(self) -> dict[str, object]:
        without = self.cleaned_data.get("without", [])
        tools = [name for name in registered() if name not in without]
        return {name: self.cleaned_data.get(name) for name in ("mode", "checkpoint")} | {
            "tools": tools
        }


class TriageForm(forms.Form):
    assignee = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="No one")
    status = forms.TypedChoiceField(choices=Ticket.Status.choices, coerce=Ticket.Status)

    def __init__(self, ticket: Ticket, data: QueryDict | None = None) -> None:
        initial = {"assignee": ticket.assignee_id, "status": ticket.status}
        super().__init__(data, initial=initial, label_suffix="")
        team = User.objects.team() | User.objects.filter(pk=ticket.assignee_id or 0)
        self.fields["assignee"].queryset = team  # type: ignore[attr-defined]
        # Only what the person changed is saved, so a colleague's change meanwhile is kept.
        for field in self.fields.values():
            field.show_hidden_initial = True
