"""The commands as functions. Each keyword is the command's flag of that name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from firedamp._call import PathLike, ProjectOptions, call
from firedamp._results import (
    CannotTell,
    CheckResult,
    DiffResult,
    HuntResult,
    MutateResult,
    RecheckResult,
    Result,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Kind = TypeVar("_Kind", bound=Result)


class ReportOptions(ProjectOptions, total=False):
    junit: PathLike | None
    sarif: PathLike | None
    markdown: PathLike | None


class MutateOptions(ReportOptions, total=False):
    executor: Literal["replay", "dbt"] | None
    limit: int | None
    min_score: float | None
    baseline: PathLike | None
    write_baseline: bool
    changed_since: str | None
    verify: int | None
    fresh: bool
    timeout: float | None
    max_hours: float | None
    memory_limit: str | None
    sample_rows: int | Literal["all"] | None


class HuntOptions(MutateOptions, total=False):
    local: bool
    budget: str | None
    catalogue: Literal["classic", "full"] | None
    expect_dead: int | None
    fail_on: Literal["vacuous", "dead", "undecided", "never"] | None


class DiffOptions(ReportOptions, total=False):
    base: str | None
    fail_on: Sequence[Literal["data", "tests", "untested", "never"]] | str | None
    fresh: bool
    memory_limit: str | None


class CheckOptions(ReportOptions, total=False):
    fail_on: Literal["warning", "high", "critical", "never"] | None
    baseline: Literal["auto", "previous", "changepoint"] | None
    lookback_days: int | None
    max_bytes: str | None
    max_seconds: float | None
    scan_all: bool
    memory_limit: str | None
    as_of: datetime | str | None
    slack_on: Literal["warning", "high", "critical"] | None
    webhook_on: Literal["warning", "high", "critical"] | None
    teams_on: Literal["warning", "high", "critical"] | None
    email_on: Literal["warning", "high", "critical"] | None
    state_store: str | None
    report_url: str | None


def hunt(project: PathLike | None = None, **options: Unpack[HuntOptions]) -> HuntResult:
    """Corrupts a copy of the data to find the tests that cannot fail, and what no test notices.

    Raises CannotTell if the hunt is partial, unless `limit` or `budget` asked for that.
    """
    if options.get("limit") is not None or options.get("budget") is not None:
        return HuntResult(*call("hunt", project, options))
    return _run(HuntResult, "hunt", project, options)


def attest(
    project: PathLike | None = None,
    *,
    claims: PathLike | None = None,
    **options: Unpack[HuntOptions],
) -> HuntResult:
    """Hunts, and writes the proof."""
    return _run(HuntResult, "hunt", project, {**options, "attest": True, "claims": claims})


def recheck(
    project: PathLike | None = None,
    *,
    claims: PathLike | None = None,
    **options: Unpack[ProjectOptions],
) -> RecheckResult:
    """Says whether the proof still holds, and measures nothing."""
    return _run(RecheckResult, "hunt", project, {**options, "recheck": True, "claims": claims})


def check(project: PathLike | None = None, **options: Unpack[CheckOptions]) -> CheckResult:
    """Profiles the warehouse, detects drift, and names where it began."""
    return _run(CheckResult, "check", project, options)


def mutate(project: PathLike | None = None, **options: Unpack[MutateOptions]) -> MutateResult:
    """Edits the models wrongly in a copy, to see whether the tests would notice.

    Raises CannotTell if the run is partial, unless `limit` asked for that.
    """
    if options.get("limit") is not None:
        return MutateResult(*call("mutate", project, options))
    return _run(MutateResult, "mutate", project, options)


def diff(project: PathLike | None = None, **options: Unpack[DiffOptions]) -> DiffResult:
    """Says what the working tree does to the data and the tests, against `base` or `state`."""
    return _run(DiffResult, "diff", project, options)


def _run(
    kind: type[_Kind], command: str, project: PathLike | None, options: Mapping[str, Any]
) -> _Kind:
    result = kind(*call(command, project, options))
    if result.exit_code == 2:
        raise CannotTell(result.document.get("error") or result.text, result)
    return result
