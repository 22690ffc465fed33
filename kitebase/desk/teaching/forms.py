"""The forms of the playbook."""

from django import forms

from kitebase.desk.teaching import playbook


class StartForm(forms.Form):
    """What the set-up page asks, for the playbook's first version."""

    company = forms.CharField(label="Your company's name", max_length=200)
    voice = forms.CharField(
        label="How your replies should sound",
        max_length=2_000,
        initial="Friendly and brief. Use the customer's first name, and no jargon.",
        widget=forms.Textarea({"rows": 3}),
    )

    def text(self) -> str:
        return playbook.outline(**self.cleaned_data)
