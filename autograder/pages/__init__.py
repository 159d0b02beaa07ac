"""The feedback page and the class report: single files that need no network and run no script."""
