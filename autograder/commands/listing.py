"""Lists of files and students, as the commands print them."""

import sys

import click


def show_reasons(title: str, reasons: dict[str, str]) -> None:
    if reasons:
        click.echo(title)
    for subject, reason in sorted(reasons.items()):
        say(f"  {subject}: {reason}")


def say(line: str) -> None:
    """Print students' text. A terminal obeys control characters, and may lack their script."""
    plain = "".join(c if c.isprintable() else "?" for c in line)
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(plain.encode(encoding, "replace").decode(encoding))
