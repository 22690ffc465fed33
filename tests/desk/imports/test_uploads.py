"""The upload page: a preview first, then the import, both by a worker."""

import uuid
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from kitebase.desk.imports import tickets, uploads, worker
from kitebase.desk.imports.models import Import, Part, Upload
from kitebase.desk.models import Article, Customer, Order, Ticket

CSV = "email,body,date\nbo@b.example,<b>Seats</b>,2024-02-01\nnobody,Text,\n"


@pytest.fixture
def client(client, admin):
    client.force_login(admin)
    return client


@pytest.fixture
def upload(client, queue):
    def send(text=CSV, kind="tickets", name="a.csv"):
        file = SimpleUploadedFile(name, text.encode())
        address = client.post("/imports/", {"kind": kind, "chosen": [file]}).url
        queue.work()
        return address

    return send


def imported():
    return Ticket.objects.exclude(imported_as="")


def test_the_preview_changes_nothing_and_the_import_happens_once(
    client, upload, queue, monkeypatch
):
    monkeypatch.setattr(uploads, "MEGABYTE", 16)
    address = upload()
    preview = client.get(address).text
    assert "Tickets: 1 to be added. 1 refused." in preview
    assert "a.csv, line 3: “nobody” is not an e-mail address." in preview
    assert "&lt;b&gt;Seats" in preview
    assert not imported().exists()

    client.post(f"{address}confirm/1/")
    assert "It has changed since" in client.post(f"{address}confirm/1/", follow=True).text
    queue.deliver(queue.take() * 2)
    assert "Tickets: 1 added." in client.get(address).text
    assert imported().get().subject == "<b>Seats</b>"
    assert (Part.objects.count(), list(uploads.workplace().iterdir())) == (0, [])


@pytest.mark.parametrize(
    ("kind", "name", "text", "model"),
    [
        ("orders", "a.csv", "order,email,total,currency\nx1,new@b.example,5,USD\n", Order),
        ("articles", "seats.md", "# Seats\n\nBuy more.", Article),
    ],
)
def test_orders_and_articles_take_the_same_road(client, upload, queue, kind, name, text, model):
    before = model.objects.count(), Customer.objects.count()
    address = upload(text, kind, name)
    assert "1 to be added" in client.get(address).text
    assert (model.objects.count(), Customer.objects.count()) == before
    client.post(f"{address}confirm/1/")
    queue.work()
    assert model.objects.count() == before[0] + 1
    assert "1 already here" in client.get(upload(text, kind, name)).text


def test_an_option_settles_a_doubt_and_voids_the_earlier_preview(client, upload, queue):
    address = upload("Kunde,body,date\nbo@b.example,Seats,01/02/2024\n")
    assert "No column was recognised" in client.get(address).text
    assert client.post(address, {"columns": "who=Kunde", "encoding": "x"}).status_code == 422
    client.post(address, {"columns": "email=Kunde", "order": "day first"})
    queue.work()
    assert "01 Feb 2024" in client.get(address).text
    client.post(f"{address}confirm/1/")
    queue.work()
    assert not imported().exists()
    client.post(f"{address}confirm/2/")
    queue.work()
    assert imported().get().created_at.month == 2


def test_the_sweep_carries_on_after_a_dead_worker_and_removes_its_copy(upload, later):
    upload()
    lease = uuid.uuid4()
    (uploads.workplace() / str(lease)).mkdir()
    Upload.objects.update(state="importing", lease=lease, due_at=timezone.now())
    later()
    later()
    assert (imported().count(), list(uploads.workplace().iterdir())) == (1, [])


def test_one_that_keeps_killing_its_worker_is_given_up(client, upload, later):
    address = upload()
    Upload.objects.update(state="importing", attempts=worker.MAX_ATTEMPTS, due_at=timezone.now())
    later()
    assert "could not be read to its end" in client.get(address).text


def test_discarding_stops_an_import_that_is_under_way(client, upload, queue, monkeypatch):
    address = upload("email,body\n" + "".join(f"bo@b.example,{n}\n" for n in range(5)))
    add = tickets.Store.add

    def add_then_discard(store, batch):
        add(store, batch)
        client.post(f"{address}discard/")

    monkeypatch.setattr(tickets.Store, "add", add_then_discard)
    monkeypatch.setattr(tickets, "BATCH", 2)
    monkeypatch.setattr(worker, "SHOW_EVERY", 0)
    client.post(f"{address}confirm/1/")
    queue.work()
    assert (imported().count(), Upload.objects.count()) == (2, 0)


def test_an_upload_is_forgotten_after_a_day(upload, later):
    upload()
    later(timedelta(hours=25))
    assert (Upload.objects.count(), Part.objects.count()) == (0, 0)


@pytest.mark.parametrize(("files", "error"), [([], "Choose a file"), ([b""], "is empty")])
def test_no_file_or_an_empty_one_is_refused(client, files, error):
    chosen = [SimpleUploadedFile("a.csv", content) for content in files]
    response = client.post("/imports/", {"kind": "tickets", "chosen": chosen})
    assert (response.status_code, error in response.text) == (422, True)


def test_it_is_for_admins_and_get_changes_nothing(client, upload, priya):
    address = upload()
    actions = [f"{address}confirm/1/", f"{address}discard/"]
    assert {client.get(action).status_code for action in actions} == {405}
    client.force_login(priya)
    assert {client.get(page).status_code for page in ["/imports/", address]} == {403}
    assert {client.post(each).status_code for each in ["/imports/", address, *actions]} == {403}


def test_columns_and_statuses_are_mapped_on_the_page_and_previewed_first(client, upload, queue):
    address = upload("Email,Subject,Problem,Stage\nbo@b.example,Seats,Two more,Shelved\n")
    preview = client.get(address).text
    assert "Read as UTF-8: a.csv." in preview
    assert "Not used from a.csv: “Problem”, “Stage”." in preview
    chosen = {"encoding": "", "columns": ["", "", "body=Problem", "status=Stage"]}
    client.post(address, chosen)
    queue.work()
    assert '<option value="body=Problem" selected>' in client.get(address).text
    chosen["statuses"] = ["Shelved=closed"]
    for preview, count in [(2, 0), (3, 1)]:
        client.post(f"{address}confirm/{preview}/", chosen)
        queue.work()
        assert imported().count() == count
    assert (imported().get().status, imported().get().messages.get().body) == ("closed", "Two more")


def test_options_that_the_first_release_stored_still_hold(upload, later):
    upload("Kunde,Thema\nbo@b.example,Seats\n")
    choices = {"order": "", "columns": "email=Kunde\r\nsubject=Thema", "encoding": ""}
    Upload.objects.update(state="importing", choices=choices, due_at=timezone.now())
    later()
    assert imported().get().subject == "Seats"


def test_an_import_that_was_stopped_can_be_undone(client, upload, queue):
    address = upload()
    client.post(f"{address}confirm/1/")
    queue.work()
    undo = f"{Import.objects.get().get_absolute_url()}undo/"
    Upload.objects.update(state="importing")
    assert "Stop it first" in client.post(undo, follow=True).text
    client.post(f"{address}discard/")
    client.post(undo)
    queue.work()
    assert not imported().exists()


@pytest.fixture
def import_pages(client, queue):
    def send(*texts):
        files = [SimpleUploadedFile("index.md", text.encode()) for text in texts]
        address = client.post("/imports/", {"kind": "articles", "chosen": files}).url
        queue.work()
        client.post(f"{address}confirm/1/")
        queue.work()
        articles = Article.objects.exclude(imported_as="").order_by("pk")
        return list(articles.values_list("body", flat=True))

    return send


def test_pages_with_one_file_name_each_keep_their_article(import_pages):
    assert import_pages("# Seats\n\nA", "# Billing\n\nB") == ["A", "B"]
    assert import_pages("C", "D") == ["A", "B", "C", "D"]
    assert import_pages("# Billing\n\nB2", "D", "E") == ["A", "B2", "C", "D", "E"]


def test_an_unchanged_upload_leaves_a_correction(import_pages):
    import_pages("# Seats\n\nOld")
    Article.objects.exclude(imported_as="").update(title="Places", body="Corrected")
    assert import_pages("# Seats\n\nOld") == ["Corrected"]
