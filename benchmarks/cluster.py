"""What grading through Dask costs, and the class size from which a larger cluster repays it.

The cluster here has this machine's cores, so the difference in time is Dask's own. The last table
is worked out from those times, for cores as fast as these; no larger cluster is measured.
"""

import argparse
import os
import tempfile
from pathlib import Path

from distributed import LocalCluster

from benchmarks.classes import make_class, run
from benchmarks.timing import duration, heading, row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homework", nargs="?", default="sample")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    hw, (small, large) = options.homework, (2, 12) if options.quick else (10, 200)
    cores = os.cpu_count() or 1
    times: dict[str, list[float]] = {"local": [], "dask": []}
    with tempfile.TemporaryDirectory() as scratch:
        for size in (small, large):
            here, there = (
                make_class(Path(scratch, f"{side}{size}"), hw, range(size)) for side in times
            )
            times["local"].append(run(here, "olscourse", "grade", hw)[0])
            with LocalCluster(
                n_workers=cores,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                local_directory=scratch,
            ) as cluster:
                address = cluster.scheduler_address
                times["dask"].append(
                    run(there, "olscourse", "grade", hw, "--scheduler", address)[0]
                )
        # Writing a class's results again, with no code to run, is the part that cannot be spread.
        idle = run(there, "olscourse", "grade", hw)[0]
        there.folder("feedback").rename(there.root / "old-feedback")
        there.folder("autograded").rename(there.root / "old-autograded")
        (there.root / "gradebook.db").unlink()
        writing = max(run(there, "olscourse", "grade", hw)[0] - idle, 0) / large

    heading(f"{hw}, {cores} cores", f"{small} submissions", large, "Start-up", "For each")
    each = {side: (b - a) / (large - small) for side, (a, b) in times.items()}
    fixed = {side: times[side][0] - small * each[side] for side in times}
    for side, title in (("local", "Local"), ("dask", "Dask")):
        row([title, *map(duration, [*times[side], fixed[side], each[side]])])
    row(["The one writer", "", "", "", duration(writing)])

    heading("Cluster's cores", "Faster from a class of", "Saves a minute from a class of")
    for size in (2 * cores, 4 * cores, 16 * cores):
        saving = each["local"] - max(each["dask"] * cores / size, writing)
        extra = max(fixed["dask"] - fixed["local"], 0)
        row(
            [
                size,
                *(
                    f"{cost / saving + 1:,.0f}" if saving > 0 else "never"
                    for cost in (extra, extra + 60)
                ),
            ]
        )


if __name__ == "__main__":
    main()
