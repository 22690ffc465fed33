"""The upload page's routes."""

from django.urls import path

from kitebase.desk.imports import views

urlpatterns = [
    path("", views.upload_list, name="uploads"),
    path("<id:pk>/", views.upload_page, name="upload"),
    path("<id:pk>/confirm/<id:preview>/", views.confirm, name="confirm_upload"),
    path("<id:pk>/discard/", views.discard, name="discard_upload"),
    path("done/<id:pk>/", views.record_page, name="import_record"),
    path("done/<id:pk>/undo/", views.undo_import, name="undo_import"),
]
