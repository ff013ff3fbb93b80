"""The libraries that Python lends the core. Each module is imported when it is first called."""

import json
from importlib import import_module


class HostError(Exception):
    """A failure that the user can mend. The message names the cause and the next step."""


def call(service: str, request: str) -> str:
    module, function = service.split(".")
    try:
        value = getattr(import_module(f"{__name__}.{module}"), function)(**json.loads(request))
    except HostError as error:
        return json.dumps({"error": str(error)})
    return json.dumps({"value": value}, default=str)
