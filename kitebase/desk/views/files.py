"""Serves the files of messages, and takes those for a reply."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.templatetags.static import static
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from approvals.plumbing.errors import Refusal
from approvals.views.requests import SignedInRequest
from kitebase.desk import draft_files
from kitebase.desk.models import Attachment, DraftFile, Ticket
from kitebase.desk.tickets import File


@require_safe
def attachment(request: SignedInRequest, pk: int) -> HttpResponse:
    file = get_object_or_404(Attachment, pk=pk)
    return download(file.name, bytes(file.content))


@require_safe
def attachment_thumbnail(request: SignedInRequest, pk: int) -> HttpResponse:
    # Slow to load, and most requests never need it.
    from kitebase.desk.thumbnails import thumbnail

    if not (drawn := thumbnail(bytes(get_object_or_404(Attachment, pk=pk).content))):
        return redirect(static("kitebase/no-picture.svg"))
    headers = {"Content-Type": "image/png", "Cache-Control": "private, max-age=600"}
    return HttpResponse(drawn, headers=headers)


@require_safe
def draft_file(request: SignedInRequest, pk: int) -> HttpResponse:
    file = get_object_or_404(DraftFile, pk=pk)
    return download(file.name, bytes(file.content))


@require_POST
def upload(request: SignedInRequest, key: str) -> HttpResponse:
    ticket = get_object_or_404(Ticket.objects.led_to_by(key))
    chosen = request.FILES.getlist("files")
    try:
        kept = draft_files.keep(
            ticket, [File(f.name or "", f.content_type or "", f.read()) for f in chosen]
        )
    except Refusal as refusal:
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    files = [{"id": f.pk, "label": draft_files.label(f), "url": f.get_absolute_url()} for f in kept]
    return JsonResponse({"files": files})


def download(name: str, content: bytes) -> HttpResponse:
    """A stranger's file is never shown or run as a page of ours, whatever type it claims."""
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(content, headers=headers)
