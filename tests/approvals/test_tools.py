import pytest
from django.core.exceptions import ImproperlyConfigured
from pydantic import BaseModel

from approvals.policy.terms import Risk
from approvals.tools import Arguments, Tool, declared, register

WHOLE = {"name": "x", "description": "Does x.", "risk": Risk.READ, "arguments": Arguments}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"risk": None}, "must declare its risk"),
        ({"name": "no spaces"}, "letters, digits"),
        ({"name": "get_ticket"}, "Two tools"),
        ({"arguments": BaseModel}, "must extend Arguments"),
    ],
)
def test_a_faulty_declaration_is_refused(fault, message):
    before = dict(declared())
    with pytest.raises(ImproperlyConfigured, match=message):
        register(type("Faulty", (Tool,), WHOLE | fault))
    assert declared() == before
