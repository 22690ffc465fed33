"""The routes for notices."""

from django.urls import path

from kitebase.desk.notices import views

urlpatterns = [
    path("notices/", views.notice_list, name="notices"),
    path("notices/<id:pk>/", views.notice_page, name="notice"),
    path("notices/<id:pk>/end/", views.end, name="end_notice"),
    path("notices/<id:pk>/redraft/", views.redraft, name="redraft"),
    path("notices/<id:pk>/tickets/", views.change_links, name="notice_tickets"),
    path("notices/<id:pk>/all-clear/", views.all_clear_page, name="all_clear"),
    path("notices/<id:pk>/leave-out/", views.leave_out, name="leave_out"),
    path("tickets/<slug:key>/notices/", views.link_ticket, name="link_ticket"),
]
