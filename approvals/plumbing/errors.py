"""The ways in which a person's request is refused. Each message is written for that person."""


class Refusal(Exception):
    status = 400


class NoAuthority(Refusal):
    status = 403


class Conflict(Refusal):
    """Things no longer stand as the person saw them."""

    status = 409


class Invalid(Refusal):
    status = 422
