"""The agent's routes."""

from django.urls import path

from agent import views

urlpatterns = [
    path("runs/", views.run_list, name="runs"),
    path("runs/<id:pk>/", views.run_page, name="run"),
    path("runs/<id:pk>/retry/", views.retry, name="retry"),
]
