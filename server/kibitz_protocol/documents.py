"""The OpenAPI and AsyncAPI documents, generated from the types."""

import re
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, get_args
from urllib.parse import urlsplit

from msgspec.json import schema, schema_components

from kibitz_protocol.codes import Close, reconnects
from kibitz_protocol.console import CONSOLE_OPERATIONS
from kibitz_protocol.messages import PROTOCOL, AnyRoomAction, ClientMessage
from kibitz_protocol.operations import OPERATIONS, Operation
from kibitz_protocol.requests import PLAYER_HEADER, TOKEN_HEADER
from kibitz_protocol.responses import Failure
from kibitz_protocol.server_messages import ServerMessage
from kibitz_protocol.views import Json

JSON = "application/json"
GAME_ACTION = {
    "title": "GameAction",
    "description": "A game's own action. GET /api/games has the schema of each.",
    "type": "object",
    "properties": {"kind": {"type": "string", "pattern": "^[^.]*$"}},
    "required": ["kind"],
}


def openapi(*, with_console: bool = False) -> Json:
    operations = [*OPERATIONS, *(CONSOLE_OPERATIONS if with_console else ())]
    bodies = [kind for operation in operations for kind in (operation.body, operation.answer) if kind is not None]
    references, schemas = _schemas([*bodies, Failure])
    paths: Json = {}
    for operation in operations:
        method, path = operation.route.split()
        paths.setdefault(path, {})[method.lower()] = _describe(operation, references)
    failure = {"description": "A refusal, with status 400, 403, 404, 405, 409, 413, 429 or 503."}
    return {
        "openapi": "3.1.0",
        "info": _info("Makes and finds rooms. Play goes over the socket, which asyncapi.json describes."),
        # Relative to this document, and so right under any prefix.
        "servers": [{"url": "."}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": {"Failure": {**failure, "content": {JSON: {"schema": references[Failure]}}}},
            "securitySchemes": {
                **_token_schemes("host"),
                **(_token_schemes("admin") if with_console else {}),
                "playerKey": {"type": "apiKey", "in": "header", "name": PLAYER_HEADER},
            },
        },
    }


def asyncapi(base_url: str) -> Json:
    """Describes the server, so what it `receive`s is what a client sends."""
    flows = {"receive": get_args(ClientMessage), "send": get_args(ServerMessage)}
    kinds = {kind.__struct_config__.tag: kind for kinds in flows.values() for kind in kinds}
    references, schemas = _schemas([*kinds.values(), *get_args(AnyRoomAction)])
    actions = [GAME_ACTION, *(references[action] for action in get_args(AnyRoomAction))]
    schemas["Move"]["properties"]["action"] = {"oneOf": actions}
    schemas["Vote"]["properties"]["action"] = GAME_ACTION
    messages = {tag: {"name": tag, "summary": kind.__doc__, "payload": references[kind]} for tag, kind in kinds.items()}
    final = ", ".join(f"{code.value} ({code.name})" for code in Close if not reconnects(code))
    base = urlsplit(base_url)
    protocol = "wss" if base.scheme == "https" else "ws"
    return {
        "asyncapi": "3.0.0",
        "info": _info("Plays and watches rooms, which are made over HTTP, as openapi.json describes."),
        "defaultContentType": JSON,
        "servers": {"kibitz": {"host": base.netloc, "pathname": base.path.rstrip("/"), "protocol": protocol}},
        "channels": {
            "room": {
                "address": "/ws/{room}",
                "description": f"One message a text frame, a hello first. Reconnect after any close but {final}.",
                "parameters": {"room": {"description": "The room's id."}},
                "messages": {tag: {"$ref": f"#/components/messages/{tag}"} for tag in kinds},
            }
        },
        "operations": {
            action: {
                "action": action,
                "channel": {"$ref": "#/channels/room"},
                "messages": [{"$ref": f"#/channels/room/messages/{tag}"} for tag in kinds if kinds[tag] in flowing],
            }
            for action, flowing in flows.items()
        },
        "components": {"messages": messages, "schemas": schemas},
    }


def _info(description: str) -> Json:
    rule = f"Protocol {PROTOCOL}. A client must ignore fields, message types, modes and codes that it does not know."
    return {"title": "Kibitz", "version": version("kibitz"), "description": f"{description} {rule}"}


def _schemas(kinds: list[Any]) -> tuple[dict[Any, Json], Json]:
    references, schemas = schema_components(kinds, ref_template="#/components/schemas/{name}")
    return dict(zip(kinds, references, strict=True)), schemas


def _token_schemes(whose: str) -> Json:
    return {
        f"{whose}Token": {"type": "http", "scheme": "bearer"},
        f"{whose}TokenHeader": {"type": "apiKey", "in": "header", "name": TOKEN_HEADER},
    }


def _describe(operation: Operation, references: dict[Any, Json]) -> Json:
    in_path = re.findall(r"{(\w+)}", operation.route)
    parameters = [{"name": name, "in": "path", "required": True, "schema": schema(str)} for name in in_path]
    parameters += [{"name": name, "in": "query", "schema": schema(kind)} for name, kind in operation.query.items()]
    success: Json = {"description": HTTPStatus(operation.status).phrase}
    if operation.answer is not None:
        success["content"] = {JSON: {"schema": references[operation.answer]}}
    if operation.text is not None:
        success.setdefault("content", {})[operation.text] = {"schema": schema(str)}
    described: Json = {
        "operationId": operation.name,
        "summary": operation.summary,
        "parameters": parameters,
        "responses": {str(operation.status): success, "default": {"$ref": "#/components/responses/Failure"}},
    }
    if operation.body is not None:
        described["requestBody"] = {"required": True, "content": {JSON: {"schema": references[operation.body]}}}
    if operation.token is not None:
        described["security"] = [{f"{operation.token}Token": []}, {f"{operation.token}TokenHeader": []}]
    if operation.player is not None:
        described["security"] = [{"playerKey": []}, *([{}] if operation.player == "optional" else [])]
    return described
