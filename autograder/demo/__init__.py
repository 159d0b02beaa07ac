"""A simulated class, taken from release to report."""
