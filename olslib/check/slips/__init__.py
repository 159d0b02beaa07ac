"""Find the line with the slip in it, by trying small edits until the function comes out right.

The student is told the line and the kind of edit, and is left to make it. An edit is a function
from one piece of code to what might have been meant by it; `edits.py` lists them.
"""

from olslib.check.slips.search import Wanted, locate, unused

__all__ = ["Wanted", "locate", "unused"]
