"""The set-up page's routes."""

from django.urls import path

from kitebase.setup import mailbox_page, views

urlpatterns = [
    path("", views.setup, name="setup"),
    path("test/", views.test, name="test_part"),
    path("mailbox/", mailbox_page.page, name="connection"),
    path("mailbox/consent/", mailbox_page.consent, name="mailbox_consent"),
    path("mailbox/callback/", mailbox_page.callback, name="mailbox_callback"),
    path("mailbox/start/", mailbox_page.start, name="start_mailbox"),
    path("mailbox/forget/", mailbox_page.forget, name="forget_mailbox"),
]
