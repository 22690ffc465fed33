import json
import re

from approvals.gate import policy_changes
from approvals.models.active_policy import DEFAULT
from approvals.plumbing.errors import Invalid
from tests.support.damage import ODDITIES, damaged_bytes, outcomes

SOUND = f"""{DEFAULT.source}
[outgoing]
domains = ["kitebase.example"]

[tools.assign_ticket]
max_per_run = 2

[[rule]]
name = "small"
tool = "assign_ticket"
when = "assignee in ['sam', 'lena'] and 2 + 1 <= 5 and not from_mail"
verdict = "ask"
approvers = "manager"
approvals = 2

[prices."a-model"]
input = 2.5
output = 10
"""


def test_a_damaged_policy_is_put_in_force_or_refused(proposer):
    values = list(re.finditer(r"(?m)(?<== ).*$", SOUND))

    def attempt(random):
        value = random.choice(values)
        odd = SOUND[: value.start()] + json.dumps(random.choice(ODDITIES)) + SOUND[value.end() :]
        source = random.choice(
            [odd, damaged_bytes(random, SOUND.encode()).decode(errors="replace")]
        )
        try:
            policy_changes.apply(source, by=None, reason="For a test.")
        except Invalid:
            return "refused"
        proposer.assign()
        return "in force"

    policy_changes.check(SOUND)
    assert outcomes(attempt).keys() == {"refused", "in force"}
