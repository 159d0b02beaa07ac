"""Lists of files and students, as `collect` and `export` print them."""

import click


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def show_reasons(title: str, reasons: dict[str, str]) -> None:
    if reasons:
        click.echo(title)
    for subject, reason in sorted(reasons.items()):
        # Students choose file names, and a terminal obeys control characters.
        click.echo("".join(c if c.isprintable() else "?" for c in f"  {subject}: {reason}"))
