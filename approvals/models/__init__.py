"""The gate's tables."""

from approvals.models.controls import PolicyVersion, Stop
from approvals.models.events import AuditEvent, Seal
from approvals.models.exhibits import Exhibit
from approvals.models.mandates import Batch, FollowUp, Mandate, Stage
from approvals.models.oversight import Incident, SpotCheck, Tally, WrongTopic
from approvals.models.people import User
from approvals.models.proposals import Decision, Proposal
from approvals.models.services import ServiceState

__all__ = [
    "AuditEvent",
    "Batch",
    "Decision",
    "Exhibit",
    "FollowUp",
    "Incident",
    "Mandate",
    "PolicyVersion",
    "Proposal",
    "Seal",
    "ServiceState",
    "SpotCheck",
    "Stage",
    "Stop",
    "Tally",
    "User",
    "WrongTopic",
]
