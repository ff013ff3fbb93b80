"""The Jinja that dbt allows in profiles.yml, dbt_project.yml and a model's location."""

import ast
import datetime
import json
import os
import re
from typing import Any

from jinja2.sandbox import SandboxedEnvironment

from firedamp._host import HostError

_NATIVE = re.compile(r"\|\s*as_(bool|number|native)\s*-?}}\s*$")


def _lookup(values: Any, complaint: str) -> Any:
    def find(name: str, default: Any = None) -> Any:
        value = values.get(name, default)
        if value is None:
            raise HostError(complaint.format(name))
        return value

    return find


def render(value: Any, variables: dict[str, Any], where: str, names: Any = None) -> Any:
    jinja = SandboxedEnvironment(extensions=["jinja2.ext.do"])
    jinja.filters.update(dict.fromkeys(["as_bool", "as_number", "as_native", "as_text"], str))
    jinja.globals.update(
        env_var=_lookup(os.environ, "the environment variable {} is not set. Set it"),
        var=_lookup(variables, "the variable {} is not set. Pass it with --vars"),
        fromjson=json.loads,
        tojson=json.dumps,
        modules={"datetime": datetime, "re": re},
    )

    def walk(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: walk(member) for key, member in item.items()}
        if isinstance(item, list):
            return [walk(member) for member in item]
        if not isinstance(item, str):
            return item
        text = jinja.from_string(item).render(names or {})
        if not _NATIVE.search(item):
            return text
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError):
            return text

    try:
        return walk(value)
    except Exception as error:
        raise HostError(f"Cannot render {where}: {error}.") from None
