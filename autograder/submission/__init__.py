"""From the folder that a student handed in to a notebook rebuilt on the master's cells."""
