"""The desk's routes."""

from django.urls import include, path

from kitebase.desk.mail import views as mail
from kitebase.desk.practice.views import practice_page
from kitebase.desk.translation import views as translation
from kitebase.desk.views import articles, files, jump, merging, new

urlpatterns = [
    path("tickets/new/", new.new_ticket, name="new_ticket"),
    path("tickets/write/", new.new_ticket, {"writes_first": True}, name="write_first"),
    path("", include("kitebase.desk.workspace.urls")),
    path("tickets/<slug:key>/files/", files.upload, name="upload_files"),
    path("tickets/<slug:key>/translate/", translation.show, name="translate"),
    path("tickets/<slug:key>/translate/typed/", translation.typed, name="translate_typed"),
    path("tickets/<slug:key>/merge/", merging.merge, name="merge"),
    path("attachments/<id:pk>/", files.attachment, name="attachment"),
    path("attachments/<id:pk>/thumbnail/", files.attachment_thumbnail, name="thumbnail"),
    path("attachments/unsent/<id:pk>/", files.draft_file, name="draft_file"),
    path("mail/", mail.mail_page, name="mail"),
    path("mail/send-again/", mail.send_again, name="send_again"),
    path("mail/relays/", mail.change_relays, name="relays"),
    path("mail/relays/tickets/", mail.hand_over, name="relays_tickets"),
    path("mail/<id:pk>/", mail.original, name="original_mail"),
    path("mail/<id:pk>/retry/", mail.retry, name="retry_mail"),
    path("mail/<id:pk>/discard/", mail.discard, name="discard_mail"),
    path("help/", articles.article_list, name="articles"),
    path("help/new/", articles.new_article, name="new_article"),
    path("help/preview/", articles.preview, name="preview_article"),
    path("help/export/", articles.export_articles, name="export_articles"),
    path("help/inserts/", articles.for_a_reply, name="inserts"),
    path("help/<id:pk>/", articles.article_page, name="article"),
    path("help/<id:pk>/edit/", articles.edit_article, name="edit_article"),
    path("help/<id:pk>/delete/", articles.delete_article, name="delete_article"),
    path("", include("kitebase.desk.teaching.urls")),
    path("", include("kitebase.desk.exercises.urls")),
    path("", include("kitebase.desk.notices.urls")),
    path("rehearsals/", include("kitebase.desk.rehearsals.urls")),
    path("settings/", practice_page, name="practice"),
    path("jump/", jump.matches, name="jump"),
    path("imports/", include("kitebase.desk.imports.urls")),
]
