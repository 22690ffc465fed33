"""The forms on the review page."""

from typing import Any

from django import forms
from django.http import QueryDict

from approvals.gate.policy_summary import RISK_LABELS
from approvals.gate.review_queue import Listing
from approvals.models import User
from approvals.plumbing.errors import Invalid
from approvals.tools import Tool, registered

A_DAY_IN_MS = 86_400_000


class FilterForm(forms.Form):
    """A value that is not on offer is ignored, so that an old link still opens the queue."""

    show = forms.ChoiceField(choices=[(tab, tab) for tab in ("all", "decided")], required=False)
    tool = forms.ChoiceField(
        choices=lambda: [("", "Any tool"), *((name, name) for name in sorted(registered()))],
        required=False,
    )
    risk = forms.ChoiceField(choices=[("", "Any risk"), *RISK_LABELS.items()], required=False)
    customer = forms.CharField(
        max_length=200,
        required=False,
        widget=forms.SearchInput({"placeholder": "Name, company or address"}),
    )

    def listing(self, user: User) -> Listing:
        self.is_valid()
        return Listing(user, **{name: value for name, value in self.cleaned_data.items() if value})


class AnswerForm(forms.Form):
    action = forms.ChoiceField(
        choices=[
            (name, name) for name in ("approve", "edit", "override", "deny", "revise", "answer")
        ],
        required=False,
    )
    because = forms.CharField(required=False)
    """A common reason, whose button denies the card or sends it back."""

    option = forms.CharField(required=False)
    """One of a question's options, whose button answers it."""

    digest = forms.CharField()
    reason = forms.CharField(required=False)
    read_ms = forms.IntegerField(required=False, min_value=0)

    def __init__(self, call: Tool[Any] | None, data: QueryDict) -> None:
        super().__init__(data)
        self.reasons_to_revise = call.reasons_to_revise if call else []

    def clean_read_ms(self) -> int | None:
        read_ms: int | None = self.cleaned_data["read_ms"]
        return read_ms and min(read_ms, A_DAY_IN_MS)

    def clean(self) -> dict[str, Any]:
        answer = self.cleaned_data
        refusal = "revise" if answer.get("because") in self.reasons_to_revise else "deny"
        for button, action in {"because": refusal, "option": "answer"}.items():
            if words := answer.pop(button, ""):
                reasons = filter(None, [words, answer.get("reason")])
                answer |= {"action": action, "reason": ". ".join(reasons)}
        if self.data.get("variant"):
            answer["action"] = "variant"
        if not answer.get("action"):
            self.add_error("action", "Approve, edit or deny it.")
        return answer


class EditorForm(forms.Form):
    """The fields that a tool lets a reviewer change."""

    use_required_attribute = False

    def __init__(self, call: Tool[Any], data: QueryDict | None = None) -> None:
        super().__init__(data, initial=call.proposal.arguments, prefix="edit", label_suffix="")
        self.fields.update(call.editor())
        self.is_a_letter = call.is_a_letter or (
            bool(call.proposal.card.text) and len(self.fields) == 1
        )
        labels = {field.label for field in self.fields.values()}
        self.fixed_lines = {k: v for k, v in call.proposal.card.lines.items() if k not in labels}
        for field in self.fields.values():
            field.widget.attrs.setdefault("dir", "auto")


def cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        faults = (f"{name.capitalize()}: {errors[0]}" for name, errors in form.errors.items())
        raise Invalid(" ".join(faults))
    return form.cleaned_data
