"""The search of the help articles, as the agent gets it."""

from ninja import Query, Router
from pydantic import BaseModel, Field

from approvals.views.requests import SignedInRequest
from kitebase.api.schemas import Text
from kitebase.desk.help.finding import SHOWN, find
from kitebase.desk.help.questions import MAX_QUERY

router = Router()


class HelpIn(BaseModel):
    q: Text = Field(max_length=MAX_QUERY)


class PassageOut(BaseModel):
    id: int
    title: str
    url: str
    public: bool
    heading: str
    passage: str


class HelpOut(BaseModel):
    items: list[PassageOut]
    answered: bool


@router.get("help", response=HelpOut)
def search_help(request: SignedInRequest, wanted: Query[HelpIn]) -> HelpOut:
    found = find(wanted.q, limit=SHOWN)
    items = [
        PassageOut(
            id=item.article.pk,
            title=item.article.title,
            url=item.article.url,
            public=item.article.public,
            heading=item.heading,
            passage=item.passage,
        )
        for item in found.items
    ]
    return HelpOut(items=items, answered=found.answered)
