"""`nbgrader collect` and the Formgrader's button, with times read rightly and whole copies."""

from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader import coursedir
from nbgrader.exchange.default import collect
from nbgrader.utils import parse_utc, temp_attrs

from autograder.course import Course
from autograder.lms.record import Record
from autograder.nbgrader_api.refusals import reported_by


class Collect(collect.ExchangeCollect):
    """Named by `c.ExchangeFactory.collect`."""

    def start(self) -> None:
        def read_time(text: str) -> datetime:
            try:
                return record.read_time(text)
            except ValueError:
                return parse_utc(text)

        # nbgrader takes PST for UTC, and so can mistake which attempt is the last, or in time.
        with (
            reported_by(self),
            temp_attrs(collect, parse_utc=read_time),
            temp_attrs(coursedir, parse_utc=read_time),
        ):
            record = Record(Course(self.coursedir.root, self.config), self.coursedir.assignment_id)
            super().start()

    def do_copy(self, src: str, dest: str) -> None:
        """Half a copy, with its timestamp, would never be collected again."""
        with TemporaryDirectory(dir=Path(dest).parent, prefix=".") as scratch:
            super().do_copy(src, f"{scratch}/new")
            Path(scratch, "new").rename(dest)
