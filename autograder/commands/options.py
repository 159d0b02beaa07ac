"""Options that several commands share."""

from pathlib import Path

import click

from autograder.course import Course

course_option = click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    callback=lambda context, option, folder: Course(folder),
    metavar="DIR",
    help="The nbgrader course folder.  [default: the current folder]",
)

# A shell completes `hw02` to `source/hw02/`, and either names the assignment.
homework_argument = click.argument("hw", callback=lambda context, option, text: Path(text).name)

timezone_option = click.option(
    "--timezone",
    metavar="ZONE",
    help="Such as Europe/London.  [default: the deadline's, or c.NbGraderAPI.timezone]",
)
