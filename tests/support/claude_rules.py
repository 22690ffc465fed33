"""What the Messages API refuses, as its documentation gives it for claude-sonnet-5-6."""

import base64
import hashlib
import io
import json
import re

PARAMETERS = {
    *("model", "max_tokens", "messages", "system", "tools", "tool_choice", "thinking"),
    *("cache_control", "metadata", "output_config", "stop_sequences", "stream", "diagnostics"),
}
# For each type of block: the fields that it needs, and the others that it may have.
BLOCKS = {
    "text": ({"text"}, {"citations", "cache_control"}),
    "tool_use": ({"id", "name", "input"}, {"caller", "toolset_name", "cache_control"}),
    "tool_result": ({"tool_use_id"}, {"content", "is_error", "cache_control"}),
    "image": ({"source"}, {"cache_control", "transformations"}),
    "document": ({"source"}, {"cache_control", "citations", "context", "title"}),
    "thinking": ({"thinking", "signature"}, set()),
    "redacted_thinking": ({"data"}, set()),
}
SIGNED_IN = {"thinking": "signature", "redacted_thinking": "data"}
NOT_STRICT = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "maxItems", "uniqueItems", "oneOf", "not"),
}
TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
CALL_ID = re.compile(r"[A-Za-z0-9_-]+")
MOST_BREAKPOINTS = 4
PICTURES = ("image/jpeg", "image/png", "image/gif", "image/webp")
LARGEST_REQUEST, LARGEST_PICTURE = 32_000_000, 10_000_000
# These are the limits of the models with the smallest context.
MOST_PICTURES = MOST_PAGES = 100


class Rejected(Exception):
    """The real API would answer 400."""


def parse(raw):
    def refuse(constant):
        raise ValueError(constant)

    try:
        request = json.loads(raw, parse_constant=refuse)
        json.dumps(request, ensure_ascii=False).encode()
    except ValueError as error:
        raise Rejected(f"The request body is not valid JSON: {error}") from None
    return request


def check(request, recorded):
    """`recorded` maps the signatures of recorded responses to those that `signature` gave them."""
    _check_parameters(request)
    _check_tools(request.get("tools", []))
    for block in blocks_of(request.get("system", [])):
        _check_block(block, "system")
    messages = messages_of(request)
    _check_messages(messages)
    _check_results(messages)
    _check_files(messages)
    _check_breakpoints(request, messages)
    _check_signatures(request, messages, recorded)


def signature(request, earlier_messages, earlier_blocks, block):
    """A hash of a thinking block's text, then one of all that came before it."""
    prefix = [
        _bare(blocks_of(request.get("system", []))),
        _bare(request.get("tools", [])),
        [(message["role"], _bare(message["content"])) for message in earlier_messages],
        _bare(earlier_blocks),
    ]
    return f"{_hash(block.get('thinking'))}.{_hash(prefix)}"


def messages_of(request):
    return [m | {"content": blocks_of(m["content"])} for m in request["messages"]]


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _require(condition, message):
    if not condition:
        raise Rejected(message)


def _check_parameters(request):
    for name in ("model", "max_tokens", "messages"):
        _require(request.get(name), f"{name}: Field required")
    for name, value in request.items():
        _require(name in PARAMETERS, f"{name}: Extra inputs are not permitted")
        _require(value is not None, f"{name}: Input should not be null")
    choice = request.get("tool_choice", {}).get("type", "auto")
    _require(choice in ("auto", "none"), f"tool_choice: {choice} is not supported by this model")
    thinking = request.get("thinking", {}).get("type", "adaptive")
    _require(thinking == "adaptive", f"thinking: {thinking} is not supported by this model")
    effort = request.get("output_config", {}).get("effort", "medium")
    _require(effort in ("low", "medium", "high", "xhigh", "max"), "output_config.effort: Invalid")


def _check_tools(tools):
    names = [tool.get("name", "") for tool in tools]
    _require(len(set(names)) == len(names), "tools: Tool names must be unique")
    _require(sum(bool(t.get("strict")) for t in tools) <= 20, "tools: Too many strict tools")
    for name, tool in zip(names, tools, strict=True):
        _require(TOOL_NAME.fullmatch(name), f"tools: The name {name!r} is not valid")
        schema = tool.get("input_schema", {})
        _require(schema.get("type") == "object", f"tools.{name}: The schema must be an object")
        if tool.get("strict"):
            _check_strict(schema, f"tools.{name}")


def _check_strict(schema, where):
    unsupported = sorted(NOT_STRICT & schema.keys())
    _require(not unsupported, f"{where}: A strict schema can't use {unsupported}")
    _require(schema.get("minItems", 0) <= 1, f"{where}: A strict schema's minItems is 0 or 1")
    _require(schema.get("$ref", "#").startswith("#"), f"{where}: A strict $ref must be local")
    _require(
        "anyOf" not in schema or not schema.keys() & {"type", "properties"},
        f"{where}: A strict anyOf must stand alone",
    )
    _require(
        schema.get("type") != "object" or schema.get("additionalProperties") is False,
        f"{where}: A strict object needs additionalProperties: false",
    )
    for inner in [
        *schema.get("properties", {}).values(),
        *schema.get("$defs", {}).values(),
        *schema.get("anyOf", []),
        *schema.get("allOf", []),
        *filter(None, [schema.get("items")]),
    ]:
        _check_strict(inner, where)


def _check_messages(messages):
    _require(messages[0]["role"] == "user", "messages.0: The first message must be the user's")
    # A turn that the server paused is the one kind of assistant message that may come last.
    last = messages[-1]
    _require(
        last["role"] != "assistant" or _of_type(last, "server_tool_use"),
        "This model does not support assistant message prefill",
    )
    for position, message in enumerate(messages):
        where = f"messages.{position}"
        _require(message.keys() == {"role", "content"}, f"{where}: Extra inputs are not permitted")
        _require(message["content"], f"{where}: All messages must have non-empty content")
        for block in message["content"]:
            _check_block(block, where)


def _check_block(block, where):
    for name, value in block.items():
        _require(value is not None, f"{where}.{name}: Input should not be null")
    if block["type"] not in BLOCKS:
        return
    needed, optional = BLOCKS[block["type"]]
    _require(needed <= block.keys(), f"{where}: {sorted(needed - block.keys())}: Field required")
    extra = sorted(block.keys() - needed - optional - {"type"})
    _require(not extra, f"{where}: {extra}: Extra inputs are not permitted")
    match block:
        case {"type": "text", "text": text}:
            _require(text, f"{where}: Text content blocks must be non-empty")
            _require(text.strip(), f"{where}: Text content blocks must contain non-whitespace text")
        case {"type": "tool_use", "id": call_id, "input": arguments}:
            _require(CALL_ID.fullmatch(call_id), f"{where}: The tool_use id is not valid")
            _require(isinstance(arguments, dict), f"{where}: Input should be a valid dictionary")
        case {"type": "tool_result", "is_error": True}:
            _require(block.get("content"), f"{where}: An error result must have content")
    if block["type"] == "tool_result":
        for inner in blocks_of(block.get("content") or []):
            _require(inner["type"] in ("text", "image", "document"), f"{where}: Invalid content")
            _require(inner["type"] == "text" or not block.get("is_error"), f"{where}: Only text")
            _check_block(inner, f"{where}.content")


def files_in(messages):
    """The image and document blocks, wherever they stand."""
    outer = [block for message in messages for block in message["content"]]
    inner = [each for block in outer for each in blocks_of(block.get("content") or [])]
    return [block for block in [*outer, *inner] if block["type"] in ("image", "document")]


def _check_files(messages):
    files = files_in(messages)
    sizes = [_size_of(block["source"]) for block in files if block["type"] == "image"]
    _require(len(sizes) <= MOST_PICTURES, f"At most {MOST_PICTURES} images may be provided")
    longest = 2_000 if len(sizes) > 20 else 8_000
    _require(all(max(size) <= longest for size in sizes), f"An image exceeds {longest} pixels")
    pages = sum(_pages_of(block["source"]) for block in files if block["type"] == "document")
    _require(pages <= MOST_PAGES, f"A maximum of {MOST_PAGES} PDF pages may be provided")


def _bytes_of(source, media_types):
    _require(source.keys() == {"type", "media_type", "data"}, "source: Invalid fields")
    _require(source["type"] == "base64", "source.type: Only base64 can be tried here")
    _require(source["media_type"] in media_types, f"media_type: Should be one of {media_types}")
    try:
        return io.BytesIO(base64.b64decode(source["data"], validate=True))
    except ValueError:
        raise Rejected("source.data: Invalid base64 data") from None


def _size_of(source):
    from PIL import Image

    content = _bytes_of(source, PICTURES)
    _require(len(source["data"]) <= LARGEST_PICTURE, "source.data: The image exceeds 10 MB")
    try:
        picture = Image.open(content)
        picture.load()
    except OSError:
        raise Rejected("Could not process image") from None
    _require(picture.get_format_mimetype() == source["media_type"], "Image does not match its type")
    return picture.size


def _pages_of(source):
    import pypdf

    try:
        reader = pypdf.PdfReader(_bytes_of(source, ("application/pdf",)))
        _require(not reader.is_encrypted, "The PDF specified is password protected")
        return len(reader.pages)
    except pypdf.errors.PyPdfError:
        raise Rejected("The PDF specified was not valid") from None


def _check_results(messages):
    ids = [block["id"] for message in messages for block in _of_type(message, "tool_use")]
    _require(len(set(ids)) == len(ids), "messages: tool_use ids must be unique")
    open_ids = []
    for position, message in enumerate(messages):
        results = _of_type(message, "tool_result")
        answered = [block["tool_use_id"] for block in results]
        # Stricter than the API, which takes results in any order: Kitebase promises the model's.
        _require(
            answered == open_ids and (not results or message["role"] == "user"),
            f"messages.{position}: Expected a tool_result for each of {open_ids}, got {answered}",
        )
        _require(
            message["content"][: len(results)] == results,
            f"messages.{position}: Each tool_result must come before any other block",
        )
        open_ids = [block["id"] for block in _of_type(message, "tool_use")]
    _require(not open_ids, f"messages: Expected a tool_result for each of {open_ids}")


def _check_breakpoints(request, messages):
    holders = [request, *blocks_of(request.get("system", [])), *request.get("tools", [])]
    holders += [block for message in messages for block in message["content"]]
    count = sum("cache_control" in holder for holder in holders)
    _require(count <= MOST_BREAKPOINTS, f"At most {MOST_BREAKPOINTS} cache breakpoints: {count}")


def _check_signatures(request, messages, recorded):
    for position, message in enumerate(messages):
        for index, block in enumerate(message["content"]):
            if field := SIGNED_IN.get(block["type"]):
                where = f"messages.{position}.content.{index}"
                given = recorded.get(block[field], block[field])
                due = signature(request, messages[:position], message["content"][:index], block)
                intact = given.partition(".")[0] == due.partition(".")[0]
                _require(intact, f"{where}: Invalid signature in thinking block")
                _require(given == due, f"{where}: The block is bound to a different conversation")


def _of_type(message, kind):
    return [block for block in message["content"] if block["type"] == kind]


def _bare(items):
    return [{key: item[key] for key in item if key != "cache_control"} for item in items]


def _hash(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
