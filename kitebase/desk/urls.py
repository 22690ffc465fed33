"""The desk's routes."""

from django.urls import include, path

from kitebase.desk import views
from kitebase.desk.mail import views as mail

urlpatterns = [
    path("tickets/", views.ticket_list, name="tickets"),
    path("tickets/new/", views.new_ticket, name="new_ticket"),
    path("tickets/<slug:key>/", views.ticket_page, name="ticket"),
    path("tickets/<slug:key>/ask/", views.ask, name="ask"),
    path("tickets/<slug:key>/note/", views.note, name="note"),
    path("tickets/<slug:key>/reply/", views.reply, name="reply"),
    path("tickets/<slug:key>/reply/check/", views.check, name="check_reply"),
    path("tickets/<slug:key>/share/", views.share, name="share"),
    path("tickets/<slug:key>/summarise/", views.summarise, name="summarise"),
    path("tickets/<slug:key>/triage/", views.triage, name="triage"),
    path("attachments/<id:pk>/", views.attachment, name="attachment"),
    path("attachments/<id:pk>/thumbnail/", views.attachment_thumbnail, name="thumbnail"),
    path("mail/", mail.mail_page, name="mail"),
    path("mail/send-again/", mail.send_again, name="send_again"),
    path("mail/<id:pk>/", mail.original, name="original_mail"),
    path("mail/<id:pk>/retry/", mail.retry, name="retry_mail"),
    path("mail/<id:pk>/discard/", mail.discard, name="discard_mail"),
    path("help/", views.article_list, name="articles"),
    path("help/<id:pk>/", views.article_page, name="article"),
    path("imports/", include("kitebase.desk.imports.urls")),
]
