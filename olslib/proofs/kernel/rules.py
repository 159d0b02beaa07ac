"""The names under which a Fact records the rules that it rests on."""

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
LOGS = "log rules"
SLUTSKY = "Slutsky"
INSIGHT = "finding a square"  # one that the step does not show; it cannot be cited

FREE = frozenset({ALGEBRA, LINEARITY, TRANSPOSE, INVERSE})
CITED = (KNOWN, TOWER, COVARIANCE, TRACE, DERIVATIVE, SQUARES, CLASSICAL, LOGS, SLUTSKY)
ALL = FREE | {*CITED, INSIGHT}
