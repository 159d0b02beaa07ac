"""What is worked out from the code before any of it runs."""
