"""The desk's forms. Limits on text are the services' to enforce."""

from django import forms
from django.http import QueryDict

from approvals.models import User
from kitebase.desk.models import Ticket


class NewTicketForm(forms.Form):
    customer_email = forms.EmailField(label="Customer's e-mail")
    customer_name = forms.CharField(label="Customer's name (optional)", required=False)
    subject = forms.CharField()
    body = forms.CharField(label="What they wrote", widget=forms.Textarea)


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
