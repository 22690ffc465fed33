"""The workspace's routes."""

from django.urls import path

from kitebase.desk.workspace import actions, answers, many, pages

urlpatterns = [
    path("review/", pages.review, name="review"),
    path("review/<id:pk>/", pages.card, name="card"),
    path("review/<id:pk>/decide/", answers.decide, name="decide"),
    path("review/<id:pk>/undo/", answers.undo, name="undo"),
    path("review/<id:pk>/preview/", answers.preview, name="preview"),
    path("review/<id:pk>/settle/", answers.settle, name="settle"),
    path("review/<id:pk>/hand-over/", answers.hand_over, name="hand_over"),
    path("review/<id:pk>/dismiss/", answers.dismiss, name="dismiss"),
    path("tickets/", pages.ticket_list, name="tickets"),
    path("tickets/list/", pages.list_alone, name="list_alone"),
    path("tickets/many/", many.change, name="many"),
    path("tickets/next/", pages.step, name="step"),
    path("tickets/<slug:key>/", pages.ticket, name="ticket"),
    path("tickets/<slug:key>/done/", actions.no_reply_needed, name="no_reply_needed"),
    path("tickets/<slug:key>/ask/", actions.ask, name="ask"),
    path("tickets/<slug:key>/copies/", actions.copies, name="copies"),
    path("tickets/<slug:key>/customer/", actions.customer, name="customer"),
    path("tickets/<slug:key>/note/", actions.note, name="note"),
    path("tickets/<slug:key>/reply/", actions.reply, name="reply"),
    path("tickets/<slug:key>/reply/check/", actions.check, name="check_reply"),
    path("tickets/<slug:key>/share/", actions.share, name="share"),
    path("tickets/<slug:key>/spam/", actions.spam, name="spam"),
    path("tickets/<slug:key>/summarise/", actions.summarise, name="summarise"),
    path("tickets/<slug:key>/triage/", actions.triage, name="triage"),
    path("tickets/<slug:key>/vouch/", actions.vouch, name="vouch"),
]
