"""How values and calls cross between the judge and the student."""
