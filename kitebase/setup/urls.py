"""The set-up page's routes."""

from django.urls import path

from kitebase.setup import views

urlpatterns = [
    path("", views.setup, name="setup"),
    path("test/", views.test, name="test_part"),
]
