"""The routes of the playbook, of lessons and of gaps."""

from django.urls import path

from kitebase.desk.teaching.views import playbook

urlpatterns = [
    path("playbook/", playbook.show, name="playbook"),
    path("playbook/edit/", playbook.edit, name="edit_playbook"),
    path("playbook/start/", playbook.start, name="start_playbook"),
    path("playbook/<id:number>/", playbook.show, name="playbook_version"),
    path("playbook/<id:number>/download/", playbook.download, name="download_playbook"),
]
