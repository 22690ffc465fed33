"""The upload page, an upload's preview and outcome, and the undoing of an import."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from approvals.views.requests import SignedInRequest, for_admins, telling
from kitebase.desk.imports import menus, undo, uploads
from kitebase.desk.imports.forms import OptionsForm, UploadForm
from kitebase.desk.imports.models import Import, Upload

MAX_LISTED = 100


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def upload_list(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        kind, files = form.cleaned_data["kind"], form.cleaned_data["chosen"]
        return redirect(uploads.receive(kind, files, by=request.user))
    recent = Upload.objects.select_related("by", "record").order_by("-pk")
    records = Import.objects.select_related("by").order_by("-pk")[:MAX_LISTED]
    context = {"form": form, "uploads": recent, "records": records, "limit": settings.MAX_UPLOAD}
    return render(request, "imports/uploads.html", context, status=422 if form.errors else 200)


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def upload_page(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    form = OptionsForm(upload.kind, request.POST or upload.choices)
    if request.method == "POST" and form.is_valid():
        with telling(request):
            uploads.preview_again(upload, form.choices)
        return redirect(upload)
    context = {
        "upload": upload,
        "form": form,
        "columns": menus.of_columns(upload, form),
        "statuses": menus.of_statuses(upload, form),
    }
    return render(request, "imports/upload.html", context, status=422 if form.errors else 200)


@for_admins
@require_POST
def confirm(request: SignedInRequest, pk: int, preview: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    form, previewed = (OptionsForm(upload.kind, data) for data in (request.POST, upload.choices))
    if "encoding" in request.POST and form.choices != previewed.choices:
        messages.info(request, "You changed the options, so nothing is imported yet.")
        return upload_page(request, pk=pk)
    with telling(request):
        uploads.confirm(upload, preview=preview, by=request.user)
    return redirect(upload)


@for_admins
@require_POST
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    uploads.forget(Upload.objects.filter(pk=pk))
    return redirect("uploads")


@for_admins
@require_safe
def record_page(request: SignedInRequest, pk: int) -> HttpResponse:
    record = get_object_or_404(Import, pk=pk)
    context = {"record": record, "stayed": record.what_stayed()[:MAX_LISTED]}
    return render(request, "imports/record.html", context)


@for_admins
@require_POST
def undo_import(request: SignedInRequest, pk: int) -> HttpResponse:
    record = get_object_or_404(Import, pk=pk)
    with telling(request):
        undo.ask(record, by=request.user)
    return redirect(record)
