"""Finds what a green dbt pipeline hides."""

# The command imports this package too, and must start quickly: hence no `typing`, and lazy names.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from firedamp._commands import attest, check, hunt, recheck
    from firedamp._core import FiredampError
    from firedamp._gates import Finding, Gate, GateError, GreenTestsUnproven
    from firedamp._results import (
        CannotTell,
        Change,
        CheckResult,
        Corruption,
        DataTest,
        FindingsError,
        HuntResult,
        Incident,
        RecheckResult,
        Result,
    )

__all__ = [
    "CannotTell",
    "Change",
    "CheckResult",
    "Corruption",
    "DataTest",
    "Finding",
    "FindingsError",
    "FiredampError",
    "Gate",
    "GateError",
    "GreenTestsUnproven",
    "HuntResult",
    "Incident",
    "RecheckResult",
    "Result",
    "attest",
    "check",
    "hunt",
    "recheck",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'firedamp' has no attribute {name!r}")
        from firedamp import _commands, _gates, _results

        return (vars(_results) | vars(_gates) | vars(_commands))[name]

    def __dir__() -> list[str]:
        return __all__
