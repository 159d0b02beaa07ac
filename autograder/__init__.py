"""The `olscourse` command: release, collect, grade, report and export homework."""
