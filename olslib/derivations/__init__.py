"""The chapters' derivations, by name. `widgets.walkthrough(name)` shows one a step at a time."""

from olslib.derivations import matrix, multiple, population, sample
from olslib.derivations.derivation import Derivation

DERIVATIONS = {
    name: value
    for module in (population, sample, multiple, matrix)
    for name, value in vars(module).items()
    if isinstance(value, Derivation)
}
