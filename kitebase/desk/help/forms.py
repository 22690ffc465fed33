"""The form in which an article is written."""

from django import forms

from approvals.plumbing.text import clean
from approvals.views.versions import ShowsNewerVersion
from kitebase.desk.models import MAX_ARTICLE, Article


class Lines(forms.CharField):
    """A browser sends two characters for each line's end, which is no change to the text."""

    def to_python(self, value: object) -> str:
        return clean(super().to_python(value) or "")


class NewArticleForm(forms.ModelForm[Article]):
    body = Lines(
        label="Text",
        max_length=MAX_ARTICLE,
        help_text="Markdown: ## for a heading, - for a list, [words](https://…) for a link.",
        widget=forms.Textarea({"rows": 16, "dir": "auto"}),
    )
    url = forms.URLField(
        label="Address",
        required=False,
        max_length=500,
        assume_scheme="https",
        # A browser would refuse an address that is typed without its scheme.
        widget=forms.TextInput({"inputmode": "url"}),
        help_text="Where customers read it. A short public article with none is a saved answer.",
    )

    class Meta:
        model = Article
        fields = ["title", "body", "public", "url"]
        widgets = {"title": forms.TextInput({"dir": "auto"})}


class ArticleForm(ShowsNewerVersion, NewArticleForm):
    pass
