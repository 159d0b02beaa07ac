"""The one error that commands show without a traceback."""

import click


class CourseError(click.ClickException):
    """A problem that the user can mend. The message names the file, the cause and the next step."""
