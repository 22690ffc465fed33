"""Which of a ticket's files a run may open, what it calls them, and which it has read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Q

from approvals.models import Exhibit, Mandate, Proposal
from approvals.models.proposals import Status
from approvals.plumbing.slow_work import outside_the_lock
from approvals.policy.document import Policy
from approvals.policy.outgoing.masks import mask
from kitebase.desk.models import Attachment, Message, Ticket
from kitebase.desk.scopes import sources_of

TOOL = "read_attachment"
REFUSED = "Claude would not take it."
TEXT_ROOM = 20_000
MOST_HELD = 10


@dataclass(frozen=True)
class Reading:
    """What came of one file in one run."""

    file: Attachment
    is_read: bool = False
    is_masked: bool = True
    remark: str = ""


def by_name(messages: Iterable[Message]) -> dict[str, Attachment]:
    """Each under a name of its own, which no mask will change and no later file will take."""
    named: dict[str, Attachment] = {}
    uses: Counter[str] = Counter()
    files = (file for message in messages for file in message.attachments.all())
    for file in sorted(files, key=lambda file: file.pk):
        name = plain = mask(file.name).strip() or "file"
        while name in named:
            uses[plain] += 1
            name = f"{plain} ({uses[plain] + 1})"
        named[name] = file
    return named


def opened_in(calls: Iterable[Proposal]) -> list[Proposal]:
    """Each has a result with the file's `id`, and its `text` or `why_not`."""
    return [c for c in calls if c.tool == TOOL and c.status == Status.DONE and c.result]


def readings(mandate: Mandate, ticket: Ticket) -> list[Reading]:
    """For each of the ticket's files, and each other that the run has opened."""
    calls = opened_in(mandate.proposals.filter(tool=TOOL).order_by("pk"))
    refused = dict(Exhibit.objects.filter(proposal__in=calls).values_list("pk", "refused"))
    opened = Q(pk__in=[call.result["id"] for call in calls])
    files = Attachment.objects.filter(Q(message__ticket=ticket) | opened)
    # An erased run has no results left.
    were_read = sources_of(mandate, "attachment") if mandate.erased_at else ()
    found = {file.pk: Reading(file, file.pk in were_read) for file in files}
    for call in calls:
        result = call.result
        if (earlier := found.get(result["id"])) and not earlier.is_read:
            why_not = REFUSED if refused.get(call.pk) else result.get("why_not", "")
            remark = why_not or result.get("remark", "")
            found[result["id"]] = Reading(earlier.file, not why_not, call.pk not in refused, remark)
    return list(found.values())


def texts_on(notes: Sequence[Message], mandate: Mandate, policy: Policy) -> dict[str, str]:
    """The text files of private notes, and the text of any other that the run has read there."""
    files = {file.pk: note for note in notes for file in note.attachments.all()}
    if not files:
        return {}
    # Without the policy's leave no run can read them, and no second opinion may be sent them.
    newest = sorted(files)[-MOST_HELD:]
    texts = outside_the_lock(_texts_in, newest) if policy.attachments.read else {}
    results = (call.result for call in opened_in(mandate.calls))
    texts = texts | {result["id"]: result["text"] for result in results if "text" in result}
    return {
        f"file {pk} of {note} on {note.ticket}": text
        for pk, note in files.items()
        if (text := texts.get(pk))
    }


def _texts_in(ids: list[int]) -> dict[int, str]:
    # Slow to load, and most replies never need it.
    from kitebase.desk.file_contents import text_in

    rows = Attachment.objects.filter(pk__in=ids).values_list("pk", "content").iterator(1)
    return {pk: text[:TEXT_ROOM] for pk, content in rows if (text := text_in(bytes(content)))}
