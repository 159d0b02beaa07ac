"""A proof is checked once, by the judge, for both its cell's output and its test."""

from typing import Any

from olslib.proofs import Theorem, magic


def show_proof(source: str, names: dict[str, Any]) -> dict[str, str]:
    """Run a `%%proof` cell about one of the judge's theorems, and return what the cell binds."""
    heading, _, text = source.lstrip().partition("\n")
    words = heading.split()
    theorem = names.get(words[1]) if words[1:] and words[0] == "%%proof" else None
    if not isinstance(theorem, Theorem):
        return {}
    report = Theorem.check(theorem, text)

    def check(proof: str, **options: Any) -> Any:
        return report if proof == text and not options else Theorem.check(theorem, proof, **options)

    theorem.check = check  # type: ignore[assignment, method-assign]
    scope: dict[str, Any] = {words[1]: theorem}
    magic.run_cell(words[1], text, scope)
    del scope[words[1]]
    return scope
