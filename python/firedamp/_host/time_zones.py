"""The IANA time zones, which not every C++20 library has."""

from datetime import datetime, timedelta
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from firedamp._host import HostError


@cache
def offset(zone: str, seconds: int) -> int:
    """How many seconds the zone's clocks are ahead of UTC at a Unix time."""
    names = {name.lower(): name for name in available_timezones()}
    if zone.lower() not in names:
        near = [names[name] for name in get_close_matches(zone.lower(), names, 1, 0.5)]
        raise HostError(
            f"The time_zone '{zone}' is not an IANA zone. "
            f"Use a name such as {near[0] if near else 'Europe/Paris'}."
        )
    moment = datetime.fromtimestamp(seconds, ZoneInfo(names[zone.lower()]))
    return int((moment.utcoffset() or timedelta()).total_seconds())
