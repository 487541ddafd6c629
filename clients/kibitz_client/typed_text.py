"""Gives what a person typed the type that a game's JSON Schema asks for."""

import json
from typing import Any


def typed(text: str, schema: dict[str, Any], name: str) -> Any:
    """Text for a property that takes text, such as `seed=42`, and otherwise what it says as JSON."""
    definitions = schema.get("$defs", {})
    for definition in (schema, *definitions.values()):
        wanted = definition.get("properties", {}).get(name, {})
        for choice in wanted.get("anyOf", [wanted]):
            if choice.get("type") == "string":
                return text
            for value in choice.get("enum", ()):
                if str(value).lower() == text.lower():
                    return value
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
