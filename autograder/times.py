"""Times as people and nbgrader write them. nbgrader itself keeps UTC without a zone."""

import re
from datetime import UTC, datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from autograder.errors import CourseError


@cache
def find_zone(name: str) -> ZoneInfo:
    """A zone by its name in any letter case."""
    # EST and the like ignore summer time, which whoever types them rarely means.
    zones = {zone.lower(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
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


def read_timestamp(text: str) -> datetime:
    """The UTC time in a timestamp.txt. Raises ValueError if it is not a time."""
    time, zone = split_zone(text)
    try:
        clock = UTC if zone.upper() in ("", "UTC", "Z") else ZoneInfo(zone)
        return to_utc(datetime.fromisoformat(time), clock)
    except (KeyError, OSError, OverflowError) as error:
        raise ValueError(f"{text.strip()!r} is not a time in a known zone") from error


def format_timestamp(utc: datetime) -> str:
    return f"{utc:%Y-%m-%d %H:%M:%S.%f} UTC"
