"""The reports' routes."""

from django.urls import path

from kitebase.reports import views

urlpatterns = [
    path("", views.page, name="reports"),
    path("download/", views.download, name="reports_csv"),
]
