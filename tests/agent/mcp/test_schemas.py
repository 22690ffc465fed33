"""A server's schema is as untrusted as its results."""

import pytest

from agent.mcp import validation
from agent.mcp.arguments import arguments_for
from agent.mcp.definitions import Definition
from agent.mcp.editor import fields_for

DRAFT_4 = "http://json-schema.org/draft-04/schema#"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def taking(part, **more):
    return {"type": "object", "properties": {"a": part}, **more}


@pytest.mark.parametrize(
    ("schema", "fault"),
    [
        (taking({"$ref": "other.json"}), "another document"),
        (taking({"description": "x" * 50_000}), "over 50,000"),
        (taking({"type": "text"}), "not valid"),
        (taking({"const": "\0"}), "NUL"),
        (taking({"$schema": DRAFT_7}), "dialect"),
        (taking({"patternProperties": {}}), "patternProperties"),
        (taking({}, anyOf=[{}]), "plain object"),
        (taking({}, **{"$schema": []}), "not valid"),
        (taking({"minimum": 0, "exclusiveMinimum": True}, **{"$schema": DRAFT_4}), "not valid"),
        ({"type": "object", "properties": {"a b": {}}}, "name"),
    ],
)
def test_a_schema_that_cannot_be_used_says_why(schema, fault):
    assert fault in validation.fault_in(Definition("tool", "", schema))


def test_an_older_dialect_goes_to_claude_as_2020_12_and_still_holds_the_arguments():
    pair = {"items": [{"type": "string"}, {"items": [{}]}], "additionalItems": False}
    schema = {"$schema": DRAFT_7, "type": "object", "properties": {"items": pair}}
    assert validation.fault_in(Definition("tool", "", schema)) == ""
    inner = {"prefixItems": [{}], "items": True}
    assert arguments_for(schema).model_json_schema() == {
        "type": "object",
        "properties": {"items": {"prefixItems": [{"type": "string"}, inner], "items": False}},
    }
    assert validation.faults_in_arguments(schema, {"items": ["a", []]}) == []
    assert validation.faults_in_arguments(schema, {"items": ["a", [], 3]})


def test_a_reference_is_not_fetched_even_if_it_gets_this_far(tmp_path):
    (tmp_path / "anything.json").write_text("{}")
    schema = taking({"$ref": (tmp_path / "anything.json").as_uri()})
    assert "broken" in validation.faults_in_arguments(schema, {"a": 1})[0]


@pytest.mark.parametrize(
    "part",
    [
        {"pattern": "^(a|aa)+$"},
        {"pattern": "((a{999}){999}){999}"},
        {"$ref": "#/properties/a"},
        {"$ref": "#/$defs/0"},
    ],
)
def test_a_schema_that_would_never_finish_blocks_the_call(part, monkeypatch):
    monkeypatch.setattr(validation, "MAX_SECONDS", 0.05)
    doubling = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(60)}
    schema = taking(part, **{"$schema": DRAFT_7, "$defs": doubling | {"60": {}}})
    assert "too long" in validation.faults_in_arguments(schema, {"a": "a" * 99 + "!"})[0]


@pytest.mark.parametrize(
    "part",
    [
        *(True, {}, {"type": ["string", "null"]}, {"anyOf": [True]}),
        *({"enum": [1, "a", None, []]}, {"$ref": "#/$defs/odd"}),
    ],
)
def test_any_usable_schema_has_an_editor(part):
    schema = taking(part, **{"$schema": DRAFT_7, "$defs": {"odd": {"type": ["array"], "enum": []}}})
    assert validation.fault_in(Definition("tool", "", schema)) == ""
    assert fields_for(schema, {}, [])["a"].clean('"a"') in ("a", '"a"')
    assert list(arguments_for(schema).testable_fields()) == ["a"]


def test_an_argument_may_have_any_name():
    values = dict.fromkeys(["json", "_schema", "model_config", "a.b"], " kept ")
    model = arguments_for({"type": "object", "properties": dict.fromkeys(values, True)})
    assert model.model_validate(values).model_dump() == dict(model(**values)) == values
