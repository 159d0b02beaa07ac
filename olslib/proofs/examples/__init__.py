"""Small exact examples, and counterexamples to false claims."""
