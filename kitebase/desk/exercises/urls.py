"""The routes of practice cards."""

from django.urls import path

from kitebase.desk.exercises import views

urlpatterns = [
    path("practice/", views.overview, name="exercises"),
    path("practice/try/", views.trial, name="try_exercise"),
    path("practice/download/", views.download, name="exercises_csv"),
    path("practice/<id:pk>/", views.reveal, name="exercise"),
    path("review/in/<id:pk>/<path:address>", views.inside, name="in_exercise"),
]
