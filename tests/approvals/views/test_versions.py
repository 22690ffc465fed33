"""No one saves over a colleague's newer version without being shown what changed."""

import pytest
from bs4 import BeautifulSoup

from approvals.models import PolicyVersion, User
from kitebase.desk.models import Article, Company, Customer, Order
from tests.support.gate import fresh


def form_in(response, field):
    """What a browser would post for the form that has that field."""
    form = BeautifulSoup(response.text, "lxml").select_one(f"main form:has([name={field}])")
    fields = {
        each["name"]: each.get("value", "on" if each.get("type") == "checkbox" else "")
        for each in form.select("input[name]:not([type=submit])")
        if each.get("type") != "checkbox" or each.has_attr("checked")
    }
    fields |= {each["name"]: each.text.removeprefix("\n") for each in form.select("textarea")}
    fields |= {each.parent["name"]: each["value"] for each in form.select("option[selected]")}
    return {name: value.replace("\n", "\r\n") for name, value in fields.items()}


@pytest.mark.parametrize(
    ("path", "model", "field", "first", "second"),
    [
        ("/admin/desk/article/{}/change/", Article, "body", "Ours\nnow", "Mine"),
        ("/admin/desk/company/{}/change/", Company, "name", "Ours", "Mine"),
        ("/admin/desk/customer/{}/change/", Customer, "name", "Ours", "Mine"),
        ("/admin/desk/order/{}/change/", Order, "total", "7777", "8888"),
        ("/admin/approvals/user/{}/change/", User, "last_name", "Ours", "Mine"),
        ("/team/{}/", User, "role", "auditor", "manager"),
    ],
)
def test_the_second_to_save_is_shown_the_firsts_change_and_may_then_replace_it(
    admins_client, path, model, field, first, second
):
    row = model.objects.earliest("pk")
    path = path.format(row.pk)
    opened = form_in(admins_client.get(path), field)
    assert admins_client.post(path, opened | {field: first}).status_code == 302

    refused = admins_client.post(path, opened | {field: second})
    [change] = BeautifulSoup(refused.text, "lxml").select(".newer")
    assert first[:4] in change.select("ins")[0].text
    assert str(getattr(fresh(row), field)).startswith(first)

    assert admins_client.post(path, form_in(refused, field)).status_code == 302
    assert str(getattr(fresh(row), field)).startswith(second)


def test_a_save_does_not_undo_a_change_to_a_field_that_it_left_alone(admins_client, sam):
    opened = form_in(admins_client.get(f"/team/{sam.pk}/"), "role")
    User.objects.filter(pk=sam.pk).update(is_active=False)
    refused = admins_client.post(f"/team/{sam.pk}/", opened | {"role": "manager"})
    assert "<del>yes</del><ins>no</ins>" in refused.text
    assert not fresh(sam).is_active


def test_the_second_admin_in_the_policy_editor_is_shown_what_the_first_applied(
    admins_client, policy
):
    opened = form_in(admins_client.get("/policy/edit/"), "source")
    policy("allow_unattended = true")
    mine = opened | {"source": "format = 1\nautonomy.spot_check = 0.5"}

    checked = admins_client.post("/policy/edit/", mine)
    late = admins_client.post("/policy/edit/", form_in(checked, "source") | {"apply": "0"})

    for answer in (checked, late):
        added = BeautifulSoup(answer.text, "lxml").select("#meanwhile ins")
        assert "+allow_unattended = true\n" in [line.text for line in added]
    assert (late.status_code, PolicyVersion.objects.count()) == (409, 1)
