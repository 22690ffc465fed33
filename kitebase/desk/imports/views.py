"""The upload page, and an upload's preview and outcome."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from approvals.plumbing.errors import Refusal
from approvals.views.requests import SignedInRequest, for_admins
from kitebase.desk.imports import uploads
from kitebase.desk.imports.forms import OptionsForm, UploadForm
from kitebase.desk.imports.models import Upload


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def upload_list(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        kind, files = form.cleaned_data["kind"], form.cleaned_data["chosen"]
        return redirect(uploads.receive(kind, files, by=request.user))
    recent = Upload.objects.select_related("by").order_by("-pk")
    context = {"form": form, "uploads": recent, "limit": settings.MAX_UPLOAD}
    return render(request, "imports/uploads.html", context, status=422 if form.errors else 200)


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def upload_page(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    form = OptionsForm(upload.kind, request.POST or upload.choices)
    if request.method == "POST" and form.is_valid():
        try:
            uploads.preview_again(upload, form.choices)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect(upload)
    context = {"upload": upload, "form": form}
    return render(request, "imports/upload.html", context, status=422 if form.errors else 200)


@for_admins
@require_POST
def confirm(request: SignedInRequest, pk: int, preview: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    try:
        uploads.confirm(upload, preview=preview)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(upload)


@for_admins
@require_POST
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    uploads.forget(Upload.objects.filter(pk=pk))
    return redirect("uploads")
