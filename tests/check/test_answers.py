import pytest

NUMBER = 'check.number("a", 0.5413593, points=2, mistakes=[Mistake("intercept", -0.9049, "No.")])'


@pytest.mark.parametrize(
    ("value", "earned", "mistake"),
    [
        ("0.5413592546", 2, ""),
        ("np.float32(0.54135925)", 2, ""),
        ("pd.Series([0.5413593])", 2, ""),
        ("0.541", 2, ""),
        ("0.5414", 2, ""),
        ("0.54", 1, "rounded"),
        ("0.5", 0, ""),
        ("0.5413593 * 526 / 525", 0, ""),
        ("-0.905", 0, "intercept"),
        ("54.1", 0, "per cent for a proportion"),
        ("-0.541", 0, "wrong sign"),
        ("'0.541'", 0, "not a number"),
        ("0, 541", 0, "wrong shape"),
        ("np.full(3, 0.5413593)", 0, "wrong shape"),
        ("np.nan", 0, "not finite"),
        ("10**400", 0, "not a number"),
        ("type('A', (), {'__eq__': lambda *_: True})()", 0, "not a number"),
    ],
)
def test_numbers(notebook, value, earned, mistake):
    outcome = notebook(f"a = {value}", NUMBER)
    assert (outcome.earned, outcome.mistake) == (earned, mistake)
    assert "541" not in outcome.diagnosis


def test_a_slip_scales_an_absolute_tolerance(notebook):
    outcome = notebook("a = 41.4", 'check.number("a", 0.41412, within=0.005, points=2)')
    assert (outcome.earned, outcome.mistake) == (0, "per cent for a proportion")
    # 16 is within 25 of 1/1920, but it is not that ratio upside down.
    assert notebook("a = 16", 'check.number("a", 1920, within=25, points=2)').mistake == ""


def test_arrays_and_absolute_tolerances(notebook):
    test = 'check.number("a", [1, 0], within=0.1, points=2)'
    assert notebook("a = pd.Series([1.05, -0.05])", test).earned == 2
    assert notebook("a = [1.05, 0.2]", test).earned == 0
    assert notebook("a = 1e-14", 'check.number("a", 0, points=2)').earned == 2


@pytest.mark.parametrize(
    ("answer", "test", "status"),
    [
        ("a = 7", 'check.number("a", points=2)', "recorded"),
        ("a = [7, 8]", 'check.number("a", points=2, shape=(2,))', "recorded"),
        ("a = 'seven'", 'check.number("a", points=2)', "wrong"),
        ("a = ...", 'check.number("a", points=2)', "not attempted"),
        ("", 'check.number("a", points=2)', "not attempted"),
        ("a = 'd'", 'check.choice("a", points=2)', "recorded"),
        ("a = 'e'", 'check.choice("a", points=2)', "wrong"),
        ("a = 'ab'", 'check.choice("a", points=2)', "wrong"),
        ("a = 2", 'check.choice("a", points=2)', "wrong"),
    ],
)
def test_a_visible_check_judges_only_the_form(notebook, answer, test, status):
    outcome = notebook(answer, test)
    assert (outcome.status, outcome.earned) == (status, 2 * (status == "recorded"))


@pytest.mark.parametrize(
    ("value", "earned"),
    [("'A and C'", 2), ("{'c', 'a'}", 2), ("'(a), (c)'", 2), ("'a'", 1), ("'abcd'", 0), ("''", 0)],
)
def test_several_choices(notebook, value, earned):
    assert notebook(f"a = {value}", 'check.choice("a", "ac", points=2)').earned == earned


def test_ticking_every_option_earns_nothing(notebook):
    assert notebook("a = 'abcd'", 'check.choice("a", "abc", points=2)').earned == 0


def test_an_answer_outside_the_options_is_the_authors_error(notebook):
    with pytest.raises(ValueError, match="not among"):
        notebook("a = 'e'", 'check.choice("a", "e", points=2)')


def test_an_example_reports_the_first_condition_that_fails(notebook):
    test = """check.example("a", check.Condition("sum", lambda a: a.sum() == 0, ""),
        check.Condition("zero", np.any, ""), points=2, shape=(2,))"""
    outcomes = [notebook(f"a = {a}", test) for a in ([1, 1], [0, 0], [0], [3, -3])]
    assert [o.mistake for o in outcomes] == ["sum", "zero", "wrong shape", ""]
    assert [o.earned for o in outcomes] == [0, 0, 0, 2]


def test_a_reason_names_its_letter(notebook):
    reasons = 'mistakes=[Mistake("b", "b", "Too strong."), Mistake("c", "c", "It holds.")]'
    outcome = notebook("a = 'ab'", f'check.choice("a", "ac", points=2, {reasons})')
    assert outcome.diagnosis == "You chose (b). Too strong.\nYou left out (c). It holds."


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("[1, 2, 7, 4]", "Look at the third value."),
        ("[7, 2, 7, 7]", "Look at the first, third and fourth values."),
        ("[7, 7, 7, 7]", "Check the data, the variables and the units."),
    ],
)
def test_a_reason_says_which_numbers_are_wrong(notebook, value, advice):
    outcome = notebook(f"a = {value}", 'check.number("a", [1, 2, 3, 4], points=2)')
    assert outcome.diagnosis == f"`a` is not right. {advice}"
