"""The options that set a deadline."""

from collections.abc import Callable

import click

timezone_option = click.option(
    "--timezone",
    metavar="ZONE",
    help="Such as Europe/London.  [default: the deadline's, or c.NbGraderAPI.timezone]",
)
due_option = click.option("--due", metavar="TIME", help="The deadline, as '2027-01-15 23:59'.")


def deadline_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes `due` and `timezone`, for `deadlines.parse_deadline`."""
    return due_option(timezone_option(command))
