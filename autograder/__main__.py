"""`python -m autograder` is `olscourse`."""

from autograder.cli import main

if __name__ == "__main__":
    main(prog_name="olscourse")
