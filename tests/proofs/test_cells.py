"""A `%%proof` cell does what its writer meant."""

import pytest
from IPython.core.completer import provisionalcompleter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import olslib
from olslib.proofs import theorem
from tests.proofs.homework_proofs import PROOFS
from tests.proofs.homework_theorems import THEOREMS

RIGHT = PROOFS["cmi_implies_or"]
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


@pytest.fixture
def shell():
    shell = InteractiveShell.instance()
    olslib.load_ipython_extension(shell)
    shell.user_ns["cmi"] = theorem(THEOREMS["cmi_implies_or"])
    yield shell
    InteractiveShell.clear_instance()


def run(shell, source, cell=None):
    shell.parent_header = {"metadata": {"cellId": cell}}
    with capture_output() as shown:
        shell.run_cell(source).raise_error()
    return "\n".join(output.data["text/plain"] for output in shown.outputs)


def mark(shell):
    return shell.user_ns["cmi"].check(shell.user_ns["cmi_proof"]).progress


@pytest.mark.parametrize(
    "source",
    [
        f"%%proof cmi\n{RIGHT}",
        f"# My answer\n\n%%proof cmi\n{RIGHT}",
        f"%%proof cmi  # second try\n{STUB}\n{RIGHT}",
        f"%%proof cmi\n{STUB}{RIGHT.strip()}",
        f"%%proof cmi\n{STUB}\n%%proof cmi\n{RIGHT}",
    ],
)
def test_a_right_proof_is_found_in_its_cell(shell, source):
    assert "Goal reached" in run(shell, source)
    assert mark(shell) == 1


def test_a_scratch_proof_does_not_displace_a_better_one(shell):
    run(shell, f"%%proof cmi\n{RIGHT}", "answer")
    assert "in another cell" in run(shell, "%%proof cmi\nE[eps] = 1", "scratch")
    assert mark(shell) == 1


def test_a_cell_that_is_run_again_replaces_its_own_text(shell):
    run(shell, f"%%proof cmi\n{RIGHT}", "answer")
    run(shell, "%%proof cmi\nE[eps] = 1", "answer")
    assert mark(shell) == 0


def test_a_misspelt_theorem_gets_a_suggestion(shell):
    assert "Did you mean 'cmi'?" in run(shell, "%%proof cmii\nX = X")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("%%proof cm", ["cmi"]),
        ("%%proof cmi\nE[ep", ["eps"]),
        ("# note\n%%proof cmi\nE[eps] = 0 by iter", ["iterated expectations"]),
        ("%%proof cmi\nLet resid = eps\n= 0 since C", ["CMI"]),
    ],
)
def test_tab_completes_symbols_and_reasons(shell, typed, offered):
    with provisionalcompleter():
        assert [c.text for c in shell.Completer.completions(typed, len(typed))] == offered
