"""The process that runs the student's cells."""
