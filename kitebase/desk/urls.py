"""The desk's routes."""

from django.urls import include, path

from kitebase.desk.mail import views as mail
from kitebase.desk.views import actions, articles, files, merging, tickets

urlpatterns = [
    path("tickets/", tickets.ticket_list, name="tickets"),
    path("tickets/new/", tickets.new_ticket, name="new_ticket"),
    path("tickets/write/", tickets.new_ticket, {"writes_first": True}, name="write_first"),
    path("tickets/<slug:key>/", tickets.ticket_page, name="ticket"),
    path("tickets/<slug:key>/ask/", actions.ask, name="ask"),
    path("tickets/<slug:key>/copies/", actions.copies, name="copies"),
    path("tickets/<slug:key>/customer/", actions.customer, name="customer"),
    path("tickets/<slug:key>/files/", files.upload, name="upload_files"),
    path("tickets/<slug:key>/merge/", merging.merge, name="merge"),
    path("tickets/<slug:key>/note/", actions.note, name="note"),
    path("tickets/<slug:key>/reply/", actions.reply, name="reply"),
    path("tickets/<slug:key>/reply/check/", actions.check, name="check_reply"),
    path("tickets/<slug:key>/share/", actions.share, name="share"),
    path("tickets/<slug:key>/spam/", actions.spam, name="spam"),
    path("tickets/<slug:key>/summarise/", actions.summarise, name="summarise"),
    path("tickets/<slug:key>/triage/", actions.triage, name="triage"),
    path("tickets/<slug:key>/vouch/", actions.vouch, name="vouch"),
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
    path("help/<id:pk>/", articles.article_page, name="article"),
    path("imports/", include("kitebase.desk.imports.urls")),
]
