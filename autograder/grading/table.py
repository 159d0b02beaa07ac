"""reports/HW/grades.csv."""

import csv
import io

from autograder.master import Master
from autograder.results import Grade
from autograder.wording import as_text

COLUMNS = ["student", "status", "score", "max_score", "to_mark", "notes"]


def grades_csv(master: Master, grades: list[Grade]) -> str:
    names = [question.name for question in master.questions]
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(COLUMNS + [as_text(f"{n} (points)" if n in COLUMNS else n) for n in names])
    for grade in grades:
        scores = [grade.marks[name].score if grade.marks else None for name in names]
        writer.writerow(
            [
                as_text(grade.student),
                grade.status,
                *map(number, (grade.score, grade.max_score, grade.to_mark)),
                as_text(grade.remarks),
                *map(number, scores),
            ]
        )
    return table.getvalue()


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 6):.12g}"
