"""The rules that a step may cite."""

ALGEBRA = "algebra"
LINEARITY = "linearity"
TRANSPOSE = "transpose"
INVERSE = "inverse"
KNOWN = "taking out what is known"
TOWER = "iterated expectations"
COVARIANCE = "covariance rules"
TRACE = "trace rules"
DERIVATIVE = "differentiation"
SQUARES = "squares"
CLASSICAL = "Cauchy-Schwarz"
INSIGHT = "finding a square"  # one that the step does not show; it cannot be cited

FREE = frozenset({ALGEBRA, LINEARITY, TRANSPOSE, INVERSE})
CITED = (KNOWN, TOWER, COVARIANCE, TRACE, DERIVATIVE, SQUARES, CLASSICAL)
ALL = FREE | {*CITED, INSIGHT}
