import pytest
from django.contrib import admin as django_admin
from django.urls import reverse

from agent.models import Run
from approvals.models import AuditEvent, Mandate, Proposal, User
from kitebase.demo import sample
from tests.support.gate import approve


def url(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


@pytest.fixture
def client(client, admin, queue):
    sample.start_stories()
    queue.work()
    approve(Proposal.objects.filter(status="pending").earliest("pk"), admin)
    client.force_login(admin)
    return client


def test_every_list_opens_and_can_be_searched(client):
    for model in django_admin.site._registry:
        assert client.get(url(model, "changelist"), {"q": "KITE-142"}).status_code == 200


@pytest.mark.parametrize("model", [Run, Mandate, Proposal, AuditEvent])
def test_the_record_can_be_read_but_not_touched(client, model):
    row = model.objects.order_by("pk")[2 if model is Proposal else 0]
    assert client.get(url(model, "change", row.pk)).status_code == 200
    for address in [url(model, "add"), url(model, "change", row.pk), url(model, "delete", row.pk)]:
        assert client.post(address, {"post": "yes"}).status_code == 403


def test_only_admins_come_in(client, priya):
    client.force_login(priya)
    assert client.get(url(Proposal, "changelist")).status_code == 302


def test_an_admin_adds_a_teammate_with_a_role(client):
    password = "a long enough phrase"
    fields = {"username": "kim", "role": "manager", "password1": password, "password2": password}
    client.post(url(User, "add"), fields)
    kim = User.objects.get(username="kim")
    assert (kim.is_manager, kim.is_staff, kim.check_password(password)) == (True, False, True)
