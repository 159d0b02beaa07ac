"""One module for each `olscourse` command. Each imports its heavy parts only when it runs."""
