"""The routes of rehearsals."""

from django.urls import path

from kitebase.desk.rehearsals import views

urlpatterns = [
    path("", views.index, name="rehearsals"),
    path("new/", views.new, name="new_rehearsal"),
    path("<id:pk>/", views.overview, name="rehearsal"),
    path("<id:pk>/steer/", views.steer, name="steer_rehearsal"),
    path("<id:pk>/report/", views.report, name="rehearsal_report"),
    path("<id:pk>/download/", views.download, name="rehearsal_csv"),
    path("<id:pk>/<id:take>/", views.take_page, name="take"),
    path("<id:pk>/<id:take>/judge/", views.judge, name="judge_take"),
]
