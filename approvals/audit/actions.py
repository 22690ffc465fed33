"""All that the audit log can say has happened. Stored events hold these strings, so they stay."""

from enum import StrEnum
from typing import Self


class Topic(StrEnum):
    PROPOSALS = "Proposals"
    DECISIONS = "Decisions"
    OVERRIDES = "Overrides"
    INCIDENTS = "Incidents"
    RUNS = "Runs"
    POLICY = "Policy"
    STOP_SWITCH = "Stop switch"
    TICKETS = "Tickets"
    TEACHING = "Teaching"
    ACCOUNTS = "Accounts"
    CONNECTIONS = "Connections"
    IMPORTS = "Imports"
    EXPORTS = "Exports"
    OUTAGES = "Outages"
    ERASURES = "Erasures"
    VERIFICATIONS = "Verifications"


class AuditAction(StrEnum):
    topic: Topic
    phrase: str
    """What a story says that the actor did."""

    def __new__(cls, value: str, topic: Topic = Topic.PROPOSALS, phrase: str = "") -> Self:
        action = str.__new__(cls, value)
        action._value_, action.topic, action.phrase = value, topic, phrase
        return action

    MANDATE_GRANTED = "mandate.granted", Topic.PROPOSALS, "asked"
    MANDATE_FOLLOWED_UP = "mandate.followed_up", Topic.PROPOSALS, "asked further"
    PROPOSAL_MADE = "proposal.made", Topic.PROPOSALS, "proposed"
    PROPOSAL_REASSESSED = "proposal.reassessed", Topic.PROPOSALS, "gave a new verdict on"
    PROPOSAL_APPROVED = "proposal.approved", Topic.PROPOSALS, "cleared"
    PROPOSAL_DONE = "proposal.done", Topic.PROPOSALS, "carried out"
    PROPOSAL_DENIED = "proposal.denied", Topic.PROPOSALS, "closed as denied"
    PROPOSAL_BLOCKED = "proposal.blocked", Topic.PROPOSALS, "blocked"
    PROPOSAL_EXPIRED = "proposal.expired", Topic.PROPOSALS, "closed as expired"
    PROPOSAL_STALE = "proposal.stale", Topic.PROPOSALS, "closed as stale"
    PROPOSAL_CANCELLED = "proposal.cancelled", Topic.PROPOSALS, "cancelled"
    PROPOSAL_FAILED = "proposal.failed", Topic.PROPOSALS, "closed as failed"
    PROPOSAL_UNKNOWN = "proposal.unknown", Topic.PROPOSALS, "could not tell the fate of"
    PROPOSAL_REHEARSED = "proposal.rehearsed", Topic.PROPOSALS, "stopped, as a rehearsal,"
    EFFECT_HELD = "effect.held", Topic.PROPOSALS, "held, so that it could be undone,"
    EFFECT_ATTEMPTED = "effect.attempted", Topic.PROPOSALS, "began to deliver"
    EFFECT_POSTPONED = "effect.postponed", Topic.PROPOSALS, "will try again to deliver"
    CARD_DISMISSED = "card.dismissed", Topic.PROPOSALS, "dismissed"
    CARD_ESCALATED = "card.escalated", Topic.PROPOSALS, "passed to the managers"
    CARD_HANDED_OVER = "card.handed_over", Topic.PROPOSALS, "handed over"

    DECISION_APPROVE = "decision.approve", Topic.DECISIONS, "approved"
    DECISION_EDIT = "decision.edit", Topic.DECISIONS, "edited and approved"
    DECISION_REVISE = "decision.revise", Topic.DECISIONS, "sent back"
    DECISION_ANSWER = "decision.answer", Topic.DECISIONS, "answered"
    DECISION_DENY = "decision.deny", Topic.DECISIONS, "denied"
    DECISION_HAPPENED = "decision.happened", Topic.DECISIONS, "confirmed"
    DECISION_DID_NOT_HAPPEN = "decision.did_not_happen", Topic.DECISIONS, "ruled out"
    DECISION_UNDONE = "decision.undone", Topic.DECISIONS, "undid the approval of"
    EDIT_BLOCKED = "edit.blocked", Topic.DECISIONS, "had an edit blocked on"

    CHECK_OVERRIDDEN = "check.overridden", Topic.OVERRIDES, "overrode the outgoing check on"

    SPOT_CHECK_PASSED = "spot_check.passed", Topic.INCIDENTS, "spot-checked, and found right,"
    INCIDENT_REPORTED = "incident.reported", Topic.INCIDENTS, "reported an incident on"
    INCIDENT_CLEARED = "incident.cleared", Topic.INCIDENTS, "cleared an incident on"
    RULE_SUSPENDED = "rule.suspended", Topic.INCIDENTS, "suspended a rule over"
    RULE_RESTORED = "rule.restored", Topic.INCIDENTS, "restored the rule suspended over"

    RUN_DONE = "run.done", Topic.RUNS, "finished the run"
    RUN_FAILED = "run.failed", Topic.RUNS, "ended the run as failed"
    RUN_CANCELLED = "run.cancelled", Topic.RUNS, "cancelled the run"
    RUN_LIMITED = "run.limited", Topic.RUNS, "stopped the run at a limit"
    RUN_EXTENDED = "run.extended", Topic.RUNS, "extended the run"
    RUN_RETRIED = "run.retried", Topic.RUNS, "retried the run"
    RUN_DISMISSED = "run.dismissed", Topic.RUNS, "left the run as failed"

    POLICY_APPLIED = "policy.applied", Topic.POLICY, "applied a policy"
    SETTINGS_CHANGED = "settings.changed", Topic.POLICY, "changed the hours, target or topics"
    TOOL_CHANGED = "tool.changed", Topic.POLICY, "saw a server change a tool"
    TOOL_ACCEPTED = "tool.accepted", Topic.POLICY, "accepted a change to a tool"

    SWITCH_STOPPED = "switch.stopped", Topic.STOP_SWITCH, "threw the stop switch"
    SWITCH_STARTED = "switch.started", Topic.STOP_SWITCH, "lifted a stop"

    NOTE_SHARED = "note.shared", Topic.TICKETS, "marked a note as fit to share"
    NOTE_UNSHARED = "note.unshared", Topic.TICKETS, "marked a note as for the team alone"
    TICKET_CHANGED = "ticket.changed", Topic.TICKETS, "changed a ticket"
    WAIT_ENDED = "ticket.wait_ended", Topic.TICKETS, "brought back a ticket whose wait had ended"
    CUSTOMER_CHANGED = "ticket.customer_changed", Topic.TICKETS, "changed the customer"
    COPIES_CHANGED = "ticket.copies_changed", Topic.TICKETS, "changed who is in copy"
    TICKET_MERGED = "ticket.merged", Topic.TICKETS, "merged two tickets"
    SPAM_MARKED = "ticket.spam_marked", Topic.TICKETS, "marked a ticket as spam"
    SPAM_UNMARKED = "ticket.spam_unmarked", Topic.TICKETS, "brought a ticket back from spam"
    MAIL_CONFIRMED = "mail.confirmed", Topic.TICKETS, "confirmed a teammate's mail"
    MAIL_FROM_A_PERSON = "mail.from_a_person", Topic.TICKETS, "marked a sender as a person"
    MAIL_DISCARDED = "mail.discarded", Topic.TICKETS, "discarded a mail"
    RELAY_NAMED = "relay.named", Topic.TICKETS, "named a relay"
    RELAY_DROPPED = "relay.dropped", Topic.TICKETS, "took an address off the relays"

    PLAYBOOK_CHANGED = "playbook.changed", Topic.TEACHING, "changed the playbook"
    EXERCISE_DEALT = "practice.dealt", Topic.TEACHING, "dealt a practice card"
    EXERCISE_ENDED = "practice.ended", Topic.TEACHING, "ended a practice card"
    REHEARSAL_BEGUN = "rehearsal.begun", Topic.TEACHING, "began a rehearsal"
    REHEARSAL_RESUMED = "rehearsal.resumed", Topic.TEACHING, "had a rehearsal go on"
    REHEARSAL_ENDED = "rehearsal.ended", Topic.TEACHING, "ended a rehearsal"
    REHEARSAL_RATED = "rehearsal.rated", Topic.TEACHING, "rated a rehearsed draft"
    TICKET_PINNED = "ticket.pinned", Topic.TEACHING, "pinned a ticket to the standing set"
    TICKET_UNPINNED = "ticket.unpinned", Topic.TEACHING, "took a ticket off the standing set"
    ARTICLE_SAVED = "article.saved", Topic.TEACHING, "saved a help article"
    ARTICLE_DELETED = "article.deleted", Topic.TEACHING, "deleted a help article"
    NOTICE_POSTED = "notice.posted", Topic.TEACHING, "posted a notice"
    NOTICE_CHANGED = "notice.changed", Topic.TEACHING, "changed a notice"
    NOTICE_ENDED = "notice.ended", Topic.TEACHING, "ended a notice"
    NOTICE_LINKED = "notice.linked", Topic.TEACHING, "linked a ticket to a notice"
    NOTICE_UNLINKED = "notice.unlinked", Topic.TEACHING, "unlinked a ticket from a notice"
    NOTICE_REDRAFTED = "notice.redrafted", Topic.TEACHING, "asked for a new draft after a notice"
    ALL_CLEAR_SENT = "all_clear.sent", Topic.TEACHING, "sent an all-clear"
    ALL_CLEAR_WAIVED = "all_clear.waived", Topic.TEACHING, "left tickets out of an all-clear"

    ACCOUNT_SIGNED_IN = "account.signed_in", Topic.ACCOUNTS, "signed in"
    ACCOUNT_SIGNED_OUT = "account.signed_out", Topic.ACCOUNTS, "signed out"
    ACCOUNT_SIGN_IN_FAILED = "account.sign_in_failed", Topic.ACCOUNTS, "refused a sign-in to"
    ACCOUNT_CREATED = "account.created", Topic.ACCOUNTS, "created the account"
    ACCOUNT_ACTIVATED = "account.activated", Topic.ACCOUNTS, "activated"
    ACCOUNT_DEACTIVATED = "account.deactivated", Topic.ACCOUNTS, "deactivated"
    ACCOUNT_ROLE_CHANGED = "account.role_changed", Topic.ACCOUNTS, "changed the role of"
    ACCOUNT_USERNAME_CHANGED = "account.username_changed", Topic.ACCOUNTS, "renamed"
    ACCOUNT_EMAIL_CHANGED = "account.email_changed", Topic.ACCOUNTS, "changed the address of"
    ACCOUNT_PASSWORD_CHANGED = "account.password_changed", Topic.ACCOUNTS, "changed the password of"
    TOKEN_ISSUED = "token.issued", Topic.ACCOUNTS, "issued a token to"
    TOKEN_REVOKED = "token.revoked", Topic.ACCOUNTS, "revoked a token of"

    MAILBOX_CONNECTED = "mailbox.connected", Topic.CONNECTIONS, "connected a mailbox"
    MAILBOX_DISCONNECTED = "mailbox.disconnected", Topic.CONNECTIONS, "disconnected a mailbox"
    SECRETS_REENCRYPTED = "secrets.reencrypted", Topic.CONNECTIONS, "re-encrypted the secrets"

    IMPORT_BEGUN = "import.begun", Topic.IMPORTS, "began an import"
    IMPORT_UNDONE = "import.undone", Topic.IMPORTS, "undid an import"

    TRANSLATION_MADE = "translation.made", Topic.EXPORTS, "had the model translate a text"
    EXPORT_AUDIT = "export.audit", Topic.EXPORTS, "exported the log"
    EXPORT_TICKETS = "export.tickets", Topic.EXPORTS, "exported the tickets"
    EXPORT_METRICS = "export.metrics", Topic.EXPORTS, "exported the metrics"
    EXPORT_REPORTS = "export.reports", Topic.EXPORTS, "exported the reports"
    EXPORT_PLAYBOOK = "export.playbook", Topic.EXPORTS, "exported the playbook"
    EXPORT_REHEARSAL = "export.rehearsal", Topic.EXPORTS, "exported a rehearsal"
    EXPORT_BACKUP = "export.backup", Topic.EXPORTS, "made a backup"

    OUTAGE_ENDED = "outage.ended", Topic.OUTAGES, "saw the end of an outage"

    WORDS_ERASED = "words.erased", Topic.ERASURES, "erased the words of this run"
    CUSTOMER_ERASED = "customer.erased", Topic.ERASURES, "erased a customer"

    AUDIT_VERIFIED = "audit.verified", Topic.VERIFICATIONS, "verified the log"
    AUDIT_FAILED = "audit.failed", Topic.VERIFICATIONS, "found the log tampered with"
