"""Gives what a person typed the type that a game's JSON Schema asks for."""

from typing import Any

import orjson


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
        return orjson.loads(text.lower() if text.lower() in ("true", "false") else text)
    except ValueError:
        return text
