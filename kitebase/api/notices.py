"""The API's routes for notices."""

from datetime import datetime

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel

from approvals.views.requests import SignedInRequest
from kitebase.api.schemas import Body, Text
from kitebase.desk.models import Notice
from kitebase.desk.notices import board, links

router = Router()


class NoticeIn(Body):
    text: Text
    hours: float


class NoticeOut(BaseModel):
    id: int
    text: str
    by: str
    stands: bool
    created_at: datetime
    ends_at: datetime
    tickets: list[str]


class NoticeList(BaseModel):
    items: list[NoticeOut]
    count: int


@router.post("notices", response={201: NoticeOut})
def post_notice(request: SignedInRequest, body: NoticeIn) -> Status[NoticeOut]:
    notice = board.post(body.text, body.hours, by=request.user)
    return Status(201, _shown(Notice.objects.filter(pk=notice.pk))[0])


@router.get("notices", response=NoticeList)
def list_notices(
    request: SignedInRequest,
    limit: int = Query(50, ge=1, le=500),  # type: ignore[type-arg]
    offset: int = Query(0, ge=0, lt=2**31),  # type: ignore[type-arg]
) -> NoticeList:
    notices = Notice.objects.order_by("-ends_at", "-pk")
    return NoticeList(items=_shown(notices[offset : offset + limit]), count=notices.count())


@router.post("notices/{id:pk}/end", response=NoticeOut)
def end_notice(request: SignedInRequest, pk: int) -> NoticeOut:
    board.end(get_object_or_404(Notice, pk=pk), by=request.user)
    return _shown(Notice.objects.filter(pk=pk))[0]


def _shown(notices: QuerySet[Notice]) -> list[NoticeOut]:
    linked = Prefetch("links", links.linked().select_related("ticket"))
    return [
        NoticeOut(
            id=notice.pk,
            text=notice.text,
            by=notice.by.username,
            stands=notice.stands,
            created_at=notice.created_at,
            ends_at=notice.ends_at,
            tickets=[link.ticket.key for link in notice.links.all()],
        )
        for notice in notices.select_related("by").prefetch_related(linked)
    ]
