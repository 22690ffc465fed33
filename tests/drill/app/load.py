"""Fills the drill's empty database."""

import json

from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.test import Client

from approvals.gate import policy_changes
from approvals.models import User
from kitebase.desk import tickets
from kitebase.desk.models import Order
from kitebase.models import Token
from tests.drill.plan import CUSTOMERS_WORDS, POLICY, TEAM, Case


def load(cases):
    """Prints each person's token."""
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        team = [User.objects.create_user(name, role=role) for name, role in TEAM.items()]
        policy_changes.apply(POLICY, by=None, reason="For the drill.")
        for case in map(Case, range(1, cases + 1)):
            words = f"My {CUSTOMERS_WORDS} came broken."
            ticket = tickets.open_ticket(subject=words, body=words, customer_email=case.address)
            assert ticket.key == case.ticket
            Order.objects.create(
                key=case.order, customer=ticket.customer, total=2000, currency="USD"
            )
    print(json.dumps({user.username: Token.issue(user) for user in team}))


def admit():
    """Prints an outside agent's token, and the cookie of each person's session."""
    cookies = {}
    for user in User.objects.filter(username__in=TEAM):
        (browser := Client()).force_login(user, "django.contrib.auth.backends.ModelBackend")
        cookies[user.username] = f"{settings.SESSION_COOKIE_NAME}={browser.session.session_key}"
    token = Token.issue(User.objects.get(username="sam"), agent="Scout")
    print(json.dumps([token, cookies]))
