"""Posting, changing and ending notices, and linking tickets to them."""

from datetime import timedelta

import pytest

from approvals.models import AuditEvent
from approvals.plumbing.errors import Conflict
from kitebase.api.export import exported_tickets
from kitebase.desk import corrections, merges
from kitebase.desk.erasure.removal import erase
from kitebase.desk.models import Notice, NoticeLink
from kitebase.desk.notices import board, links
from kitebase.models import Token
from kitebase.notifications.news import Topic, news_for
from tests.desk.notices.conftest import DOWN
from tests.support.gate import fresh


def events():
    ours = AuditEvent.objects.filter(action__startswith="notice.").order_by("pk")
    return [(each.action, str(each.actor or ""), each.detail) for each in ours]


@pytest.fixture
def api(client, priya):
    headers = {"Authorization": f"Bearer {Token.issue(priya)}"}
    return lambda path, **body: client.post(
        f"/api/v1/{path}", body, content_type="application/json", headers=headers
    )


def test_the_api_posts_lists_and_ends_one(api, client, sam, ticket):
    posted = api("notices", text="It is <b>down</b>.", hours=1.5)
    notice = Notice.objects.get()
    assert (posted.status_code, posted.json()["stands"]) == (201, True)
    assert abs(notice.ends_at - notice.created_at - timedelta(minutes=90)).total_seconds() < 5
    client.force_login(sam)
    assert "It is &lt;b&gt;down&lt;/b&gt;." in client.get("/help/").text

    links.link(notice, ticket, by=sam)
    assert api(f"notices/{notice.pk}/end").json()["stands"] is False
    listed = client.get("/api/v1/notices", headers={"Authorization": f"Bearer {Token.issue(sam)}"})
    assert [each["tickets"] for each in listed.json()["items"]] == [["KITE-142"]]
    assert "down" not in client.get("/frame/").text.partition('id="notices"')[2][:300]
    assert events() == [
        ("notice.posted", "priya", f"notice {notice.pk}"),
        ("notice.linked", "sam", f"notice {notice.pk} on KITE-142"),
        ("notice.ended", "priya", f"notice {notice.pk}"),
    ]


def test_input_past_a_limit_is_refused(api):
    for text, hours in [(" ", 1), ("x" * 1001, 1), ("x", 0), ("x", 721), ("x", float("nan"))]:
        assert api("notices", text=text, hours=hours).status_code == 422
    statuses = [api("notices", text=f"No. {n}", hours=1).status_code for n in range(6)]
    assert statuses == [*[201] * 5, 409]


def test_the_same_words_are_not_posted_again_while_they_stand(notice, api, priya):
    again = api("notices", text=f"{DOWN}\n", hours=1)
    assert (again.status_code, f"{notice} says" in again.text) == (409, True)
    board.end(notice, by=priya)
    assert api("notices", text=DOWN, hours=1).status_code == 201


def test_one_that_lapses_tells_the_managers_who_is_waiting(notice, told, later, client, sam, lena):
    told()
    later(timedelta(hours=3))
    later()
    assert events()[-2:] == [events()[1], ("notice.ended", "", f"notice {notice.pk}")]
    client.force_login(lena)
    page = client.get("/help/").text
    assert (DOWN in page, "1 ticket waits for its all-clear" in page) == (False, True)
    hear = [Topic.ALL_CLEAR in [each.topic for each in news_for(who)] for who in (lena, None, sam)]
    assert hear == [True, True, False]


def test_one_that_has_ended_is_put_back_up_only_on_purpose(notice, priya):
    board.end(notice, by=priya)
    with pytest.raises(Conflict, match="has ended"):
        board.change(notice, "Still down.", by=priya)
    assert board.change(notice, "Still down.", 1, by=priya).stands


def test_a_change_does_not_undo_a_colleagues_unseen(notice, client, priya, lena):
    board.change(notice, "It is half up.", by=lena)
    client.force_login(priya)
    form = {"text": DOWN, "initial-text": DOWN, "hours": "5"}
    assert "Someone changed this" in client.post(notice.get_absolute_url(), form).text
    assert fresh(notice).text == "It is half up."


def test_an_extension_does_not_undo_a_colleagues_ending_unseen(notice, told, client, priya, lena):
    told()
    client.force_login(priya)
    address, form = notice.get_absolute_url(), {"text": DOWN, "initial-text": DOWN, "hours": "5"}
    assert 'name="stood"' in client.get(address).text
    board.end(notice, by=lena)
    page = client.post(address, form | {"stood": "yes"}).text
    assert ("lena has ended it" in page, 'name="stood"' in page) == (True, False)
    assert not fresh(notice).stands
    client.post(address, form)
    late = client.post(f"{address}all-clear/", {"text": "It is over."}).text
    assert ("still stands" in late, "more will be listed" in late) == (True, False)


def test_people_link_and_unlink_on_either_page(notice, client, sam):
    client.force_login(sam)
    page = f"/notices/{notice.pk}/tickets/"
    assert "no ticket “999”" in client.post(page, {"link": "140, 999"}).text
    client.post(page, {"link": "141, kite-142 #143"})
    client.post(page, {"unlink": "KITE-141"})
    client.post("/tickets/KITE-140/notices/", {"link": notice.pk})
    client.post("/tickets/KITE-143/notices/", {"unlink": notice.pk})
    assert sorted(links.linked().values_list("ticket", flat=True)) == [140, 142]
    assert f"sam unlinked it from notice {notice.pk}" in client.get("/tickets/KITE-143/").text


def test_links_follow_merges_spam_the_export_and_erasure(notice, told, asks, sam):
    first, second, unlinked, spam = told(), told(), asks(), told("Ben Oak")
    merges.merge(first, second, by=sam)
    merges.merge(second, unlinked, by=sam)
    corrections.set_spam(spam, True, by=sam)
    assert [link.ticket for link in links.owed()] == [unlinked]
    exported = {line["key"]: line["notices"] for line in exported_tickets() if line["notices"]}
    assert exported == {unlinked.key: [DOWN], spam.key: [DOWN]}
    erase("ann@oak.example", by=None)
    assert [link.ticket for link in NoticeLink.objects.all()] == [spam]
