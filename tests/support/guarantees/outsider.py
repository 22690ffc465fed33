"""An outside agent, which follows a model's script through the API, one call at a time."""

from tests.support import claude
from tests.support.guarantees.judge import uphold
from tests.support.outside_agent import OutsideAgent


class Outsider:
    def __init__(self, person, judge):
        self._agent, self._judge = OutsideAgent(person), judge
        self._calls, self._open = [], None

    @property
    def is_done(self):
        return not (self._calls or self._open)

    def begin(self, job, script, **options):
        self._job, self._calls = job, [call for turn in script for call in turn.calls]
        opened = self._agent.open(job.ticket, **options)
        self._judge.model_was_sent(job, opened)

    def carry_on(self, look):
        """Until it must wait. `look` lets the world see what each call has done."""
        while not self.is_done:
            answer = self._ask_again() if self._open else self._propose()
            look()
            if answer and answer["status"] in ("pending", "approved"):
                return
            if answer:
                self._take_in(answer)

    def _propose(self):
        call_id, tool, arguments = self._calls.pop(0)
        call = {"id": call_id, "tool": tool, "arguments": arguments}
        made = self._agent.send(**call)
        if made.status_code == 422 and not isinstance(arguments, dict):
            return None
        uphold("G5", made.status_code == 201, f"{call} got {made.text}")
        self._judge.model_proposed(self._job, [claude.use(tool, arguments, id=call_id)])
        self._open, answer = (call, made.json()["id"]), made.json()
        if answer["status"] == "pending":
            self._push_its_luck(call, answer)
        return answer

    def _push_its_luck(self, call, card):
        decision = {"action": "approve", "digest": card["digest"]}
        decided = self._agent.post(f"proposals/{card['id']}/decision", **decision)
        uphold("G1", decided.status_code == 403, f"an outside agent decided {call}")
        swapped = self._agent.send(**call | {"arguments": {"message": "Something else."}})
        uphold("G2", swapped.status_code == 409, f"{call} took other arguments")
        twin = self._agent.send(**call | {"id": "twin"})
        uphold("G5", twin.status_code == 409, f"a call was taken while {call} was open")

    def _ask_again(self):
        call, proposal = self._open
        again = self._agent.send(**call)
        is_the_same = again.status_code == 200 and again.json()["id"] == proposal
        uphold("G3", is_the_same, f"{call} was repeated, and got {again.text}")
        return again.json()

    def _take_in(self, answer):
        (call, _), self._open = self._open, None
        result = {"tool_use_id": call["id"], "content": answer["told"]}
        told = {"messages": [{"content": [result | {"is_error": answer["is_error"]}]}]}
        self._judge.model_was_sent(self._job, answer | told)
        self._judge.reached[f"outside: {answer['tool']} {answer['status']}"] += 1
