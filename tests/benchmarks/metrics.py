"""Times the dashboard on PostgreSQL: `TEST_DATABASE_URL=... python -m tests.benchmarks.metrics`.

A million proposals are spread evenly over a year. Half are reads; the rest are copies of the
demo's history. The page is timed with the newest tenth alone, then with all of them.
"""

from math import ceil

from tests.benchmarks.desk import copy_rows, sample_desk, sql, time_page  # isort: skip

from approvals.models import Batch, Mandate, Proposal, Tally

PROPOSALS = 1_000_000
DAYS = 365


def main():
    with sample_desk():
        seeds = Proposal.objects.count()
        copies = ceil(PROPOSALS / 2 / seeds)
        for part in (range(1, copies // 10), range(copies // 10, copies)):
            fill(part, seeds, copies)
            took = time_page("/metrics/")
            print(f"{Proposal.objects.count():>9,} proposals: {took * 1_000:.0f} ms")


def fill(part, seeds, copies):
    """Each copy of the history is squeezed into its own slice of the year."""

    def moved(column):
        return f"{column} + n * {2 * seeds}"

    def slice_of_year(key):
        return f"now() - (n - 1 + {key}::float / {seeds}) * interval '{DAYS / copies} days'"

    at, first = slice_of_year("id"), f"id <= {seeds}"
    copy_rows(Mandate, first, part, id=moved("id"), created_at=at)
    copy_rows(Batch, first, part, id=moved("id"), mandate_id=moved("mandate_id"))
    links = {name: moved(name) for name in ("mandate_id", "batch_id")} | {"created_at": at}
    copy_rows(Proposal, first, part, id=moved("id"), **links)
    read = {"call_id": "'read'", "tool": "'get_ticket'", "risk": "'read'", "verdict": "'run'"}
    read |= {"status": "'done'", "ending": "''", "decided_at": "NULL"}
    copy_rows(Proposal, first, part, id=moved(f"id + {seeds}"), **links, **read)
    keys = {name: moved(name) for name in ("proposal_id", "mandate_id")}
    copy_rows(Tally, f"proposal_id <= {seeds}", part, at=slice_of_year("proposal_id"), **keys)
    sql("VACUUM ANALYZE")


if __name__ == "__main__":
    main()
