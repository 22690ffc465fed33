"""The routes of the playbook, of lessons and of gaps."""

from django.urls import path

from kitebase.desk.teaching.views import lessons, playbook

urlpatterns = [
    path("playbook/", playbook.show, name="playbook"),
    path("playbook/edit/", playbook.edit, name="edit_playbook"),
    path("playbook/start/", playbook.start, name="start_playbook"),
    path("playbook/<id:number>/", playbook.show, name="playbook_version"),
    path("playbook/<id:number>/download/", playbook.download, name="download_playbook"),
    path("lessons/", lessons.remember, name="remember"),
    path("lessons/<id:pk>/", lessons.lesson, name="lesson"),
    path("gaps/", lessons.gaps_page, name="gaps"),
    path("gaps/article/", lessons.draft_article, name="draft_article"),
]
