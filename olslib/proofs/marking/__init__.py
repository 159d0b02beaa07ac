"""What a proof earns: its citations, the size of its steps and its progress."""
