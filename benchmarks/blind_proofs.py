"""Marks for proofs written without sight of the checker. It has since been tuned on them."""

import argparse

from benchmarks.timing import heading, row
from tests.blind.marking import BATCHES, figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="the last batch alone")
    heading("Batch", "Right, full marks", "Flawed, full marks", "Points from the label", "Waiting")
    for batch in BATCHES[-1:] if parser.parse_args().quick else BATCHES:
        found = figures(batch)
        right = f"{found.right_with_full_marks} of {found.right}"
        flawed = f"{found.flawed_with_full_marks} of {found.flawed}"
        row([batch.stem, right, flawed, f"{found.distance:.1f}", found.waiting])


if __name__ == "__main__":
    main()
