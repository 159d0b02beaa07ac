"""Times as people and nbgrader write them. nbgrader itself keeps UTC without a zone."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from autograder.errors import CourseError


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}


@cache
def find_zone(name: str) -> ZoneInfo:
    """A zone by its name in any letter case."""
    # EST and the like ignore summer time, which whoever types them rarely means.
    zones = {key: zone for key, zone in _zones().items() if "/" in zone or zone == "UTC"}
    wanted = name.strip().lower().replace(" ", "_")
    if wanted not in zones:
        raise CourseError(
            f"{name!r} is not a time zone. Use a place, such as Europe/London or "
            "America/New_York, or UTC."
        )
    return ZoneInfo(zones[wanted])


def split_zone(text: str) -> tuple[str, str]:
    """An ISO time, and the name of a zone after it if there is one."""
    match = re.fullmatch(r"(.*\d)\s+([A-Za-z][\w/+-]*)", text.strip())
    time, zone = match.groups() if match else (text.strip(), "")
    return re.sub(r" (?=[+-]\d)", "", time), zone


def to_utc(time: datetime, zone: tzinfo = UTC) -> datetime:
    """`time` as nbgrader keeps it. It is on the clocks of `zone` unless it names its own."""
    return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def read_timestamp(text: str, zones: Iterable[str] = ()) -> datetime:
    """The UTC time in a timestamp.txt. Raises ValueError if it is not a time.

    nbgrader writes an abbreviation, such as PST. It is looked up in `zones`, the course's own.
    """
    clock, zone = split_zone(text)
    try:
        time = datetime.fromisoformat(clock)
        if zone.upper() in ("", "UTC", "Z"):
            return to_utc(time)
        known = _zones()
        own = [known[name.lower()] for name in zones if name.lower() in known]
        if meanings := _meanings(time, zone, own):
            return meanings[0]
        if zone.lower() in known:
            return to_utc(time, ZoneInfo(known[zone.lower()]))
        # Elsewhere it must mean one thing: PST is also the time in the Philippines.
        [utc] = set(_meanings(time, zone, known.values()))
        return utc
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{text.strip()!r} is not a time in a known zone") from error


def _meanings(time: datetime, abbreviation: str, zones: Iterable[str]) -> list[datetime]:
    """The UTC times at which clocks in these zones showed `time` under that abbreviation."""
    shown = (time.replace(tzinfo=ZoneInfo(zone), fold=fold) for zone in zones for fold in (0, 1))
    return [to_utc(local) for local in shown if local.tzname() == abbreviation]


def format_timestamp(utc: datetime) -> str:
    return f"{utc:%Y-%m-%d %H:%M:%S.%f} UTC"
