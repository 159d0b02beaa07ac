"""Each result that a homework proves, as a theorem. The proofs are in homework_proofs.py."""

_PROJECTION = """
    constants: X (n x k)
    constants: M (n x n)
    assume rank: invertible(X'X)
    assume annihilator: M = I - X*inv(X'X)*X'
"""

THEOREMS = {
    "best_predictor": """
        title: The conditional expectation is the best predictor
        random: X, Y
        functions: m
        goal: E[(Y - m(X))^2] >= E[(Y - E[Y|X])^2]
        cap: 1
    """,
    "best_line": """
        title: The regression line is the best linear approximation to E[Y|X]
        random: X, Y, u
        constants: beta0, beta1, b0, b1
        assume model: Y = beta0 + beta1*X + u
        assume OR: E[u] = 0, E[u*X] = 0
        goal: E[(E[Y|X] - b0 - b1*X)^2] >= E[(E[Y|X] - beta0 - beta1*X)^2]
    """,
    "sums_of_squares": """
        title: TSS = ESS + SSR
        index: i in 1..n
        data: X_i, Y_i, Yhat_i, uhat_i
        constants: beta0hat, beta1hat
        assume fitted: Yhat_i = beta0hat + beta1hat*X_i
        assume residual: uhat_i = Y_i - Yhat_i
        assume foc: sum(uhat_i) = 0, sum(uhat_i*X_i) = 0
        let TSS = sum((Y_i - mean(Y))^2)
        let ESS = sum((Yhat_i - mean(Y))^2)
        let SSR = sum(uhat_i^2)
        goal: TSS = ESS + SSR
    """,
    "cmi_implies_or": """
        title: CMI implies OR
        random: X, eps
        assume CMI: E[eps|X] = 0
        goal mean: E[eps] = 0
        goal product: E[eps*X] = 0
        cap: 1
    """,
    "proxy": """
        title: A proxy for ability recovers the effect of X
        random: X, W, A, Y, v, eps, u
        constants: phi0, phi1, phi2, delta0, delta1, beta0, beta1, beta2
        assume causal: Y = phi0 + phi1*X + phi2*A + eps
        assume proxy: A = delta0 + delta1*W + v
        assume exogeneity: cov(eps, X) = 0, cov(eps, W) = 0, cov(v, X) = 0, cov(v, W) = 0
        assume regression: Y = beta0 + beta1*X + beta2*W + u
        assume OR: cov(u, X) = 0, cov(u, W) = 0
        assume rank: var(X)*var(W) - cov(X, W)^2 > 0
        goal: beta1 = phi1
        cap: 3
    """,
    "residualise_both": """
        title: Residualising Y as well gives the same slope
        random: X1, X2, Y, X1tilde, Ytilde
        constants: gamma0, gamma2, delta0, delta2
        assume first: X1 = gamma0 + gamma2*X2 + X1tilde
        assume second: Y = delta0 + delta2*X2 + Ytilde
        assume OR: E[X1tilde] = 0, E[X1tilde*X2] = 0
        assume variation: var(X1tilde) > 0
        goal: cov(X1tilde, Ytilde) / var(X1tilde) = cov(X1tilde, Y) / var(X1tilde)
    """,
    "annihilator": _PROJECTION
    + """
        title: M is symmetric and idempotent
        goal symmetric: M' = M
        goal idempotent: M*M = M
        cite: transpose, inverse
        cap: 1
    """,
    "trace_of_m": _PROJECTION
    + """
        title: The trace of M
        goal: tr(M) = n - k
        cap: 1
    """,
    "expected_ssr": """
        title: The expected sum of squared residuals
        random: X (n x k), u, uhat (n x 1)
        constants: sigma2
        let M = I - X*inv(X'X)*X'
        assume rank: invertible(X'X)
        assume residuals: uhat = M*u
        assume H4 (homoskedasticity, spherical errors): E[u*u'|X] = sigma2*I
        goal: E[uhat'uhat|X] = (n - k)*sigma2
    """,
    "origin_variance": """
        title: The variance of the slope through the origin, with heteroskedastic errors
        index: i in 1..n
        random: X_i, Y_i, u_i, betahat
        constants: beta
        function of X: sigma2_i
        assume model: Y_i = beta*X_i + u_i
        assume estimator: betahat = sum(X_i*Y_i) / sum(X_i^2)
        assume variation: sum(X_i^2) > 0
        assume heteroskedasticity: var(u_i|X) = sigma2_i
        assume uncorrelated: uncorrelated(u_i|X)
        goal: var(betahat|X) = sum(X_i^2*sigma2_i) / sum(X_i^2)^2
    """,
    "origin_variance_matrix": """
        title: The same variance, in matrix form
        random: x, y, u (n x 1), betahat
        constants: beta
        function of x: Omega (n x n)
        assume model: y = x*beta + u
        assume estimator: betahat = x'y / (x'x)
        assume variation: x'x > 0
        assume heteroskedasticity: var(u|x) = Omega
        goal: var(betahat|x) = x'Omega*x / (x'x)^2
    """,
    "linear_combination": """
        title: The variance of a linear combination of coefficients
        random: X (n x k), u (n x 1), betahat (k x 1)
        constants: beta, c (k x 1), sigma2
        assume rank: invertible(X'X)
        assume error (sampling error): betahat = beta + inv(X'X)*X'u
        assume H4 (homoskedasticity): var(u|X) = sigma2*I
        goal: var(c'betahat|X) = sigma2*c'inv(X'X)*c
    """,
    "rescaling": """
        title: Rescaling X rescales the slope
        index: i in 1..n
        data: X_i, Z_i, Y_i
        constants: c, betahat, gammahat
        assume units: Z_i = c*X_i
        assume old: betahat = cov(X, Y) / var(X)
        assume new: gammahat = cov(Z, Y) / var(Z)
        assume conditions: c != 0, var(X) > 0
        goal: gammahat = betahat / c
    """,
}
