"""Reads a help article from Zendesk's or Freshdesk's JSON."""

from pydantic import AliasChoices, BaseModel, Field

from kitebase.desk.imports.readers.pages import Page, text_of_html
from kitebase.desk.imports.readers.records import Flag, Id, Many, Moment, Text

PUBLISHED = "2"


class HelpdeskArticle(BaseModel):
    id: Id
    title: Text
    html: Text = Field(validation_alias=AliasChoices("body", "description"))
    created_at: Moment | None = None
    locale: Text = ""
    # Zendesk's
    html_url: Text = ""
    draft: Flag = None
    user_segment_id: Id | None = None
    user_segment_ids: Many[Id] = []
    # Freshdesk's
    status: Text = ""

    @property
    def origin(self) -> str:
        created = int(self.created_at.timestamp()) if self.created_at else ""
        return f"helpdesk:{self.id}:{created}:{self.locale:.20}"

    @property
    def folder_decides(self) -> bool:
        return self.status == PUBLISHED

    def page(self) -> Page:
        restricted = self.user_segment_id is not None or bool(self.user_segment_ids)
        return Page(
            title=" ".join(self.title.split()),
            body=text_of_html(self.html, marked=True),
            url=self.html_url,
            public=self.status == PUBLISHED or (self.draft is False and not restricted),
            understood=True,
            has_gaps=False,
        )
