"""A proof of each theorem in homework_theorems.py. These must never ship to students."""

PROOFS = {
    "best_predictor": """
        let e = Y - E[Y|X]
        let d = E[Y|X] - m(X)
        cross: E[e*d] = E[d*E[e|X]]                 by LIE
          = E[d*(E[Y|X] - E[Y|X])]                  by taking out what is known
          = 0
        E[(Y - m(X))^2] = E[e^2] + 2E[e*d] + E[d^2]
          = E[e^2] + E[d^2]                         by cross
          >= E[(Y - E[Y|X])^2]                      by squares
    """,
    "best_line": """
        let r = E[Y|X] - beta0 - beta1*X
        let d = (beta0 - b0) + (beta1 - b1)*X
        cross: E[r*d] = E[(Y - beta0 - beta1*X)*d]  by iterated expectations
          = E[u*d]                                  by model
          = 0                                       by OR
        E[(E[Y|X] - b0 - b1*X)^2]
          = E[r^2] + 2*E[r*d] + E[d^2]
          = E[r^2] + E[d^2]                         by cross
          >= E[r^2]                                 by squares
    """,
    "sums_of_squares": """
        TSS = sum((uhat_i + Yhat_i - Ybar)^2)                       by residual
          = SSR + ESS + 2 sum(uhat_i (Yhat_i - Ybar))
          = SSR + ESS + 2 sum(uhat_i (beta0hat + beta1hat X_i - Ybar))   by fitted
          = ESS + SSR                                               by foc
    """,
    "cmi_implies_or": """
        E[eps] = E[E[eps|X]]        by LIE
          = E[0]                    by CMI
          = 0
        E[eps X] = E[E[eps X|X]]    by tower
          = E[X E[eps|X]]           by taking out what is known
          = 0                       by CMI
    """,
    "proxy": """
        let g = beta2 - phi2*delta1
        gap: u = phi0 + phi2*delta0 - beta0 - (beta1 - phi1)*X - g*W + phi2*v + eps
            by causal, proxy, regression
        0 = cov(u, X)                                   by OR
          = -(beta1 - phi1)*var(X) - g*cov(X, W)        by gap, covariance rules, exogeneity
        0 = cov(u, W)                                   by OR
          = -(beta1 - phi1)*cov(X, W) - g*var(W)        by gap, covariance rules, exogeneity
        (beta1 - phi1)*(var(X)*var(W) - cov(X, W)^2) = 0    by line 4, line 6
        => beta1 = phi1
    """,
    "residualise_both": """
        cov(X1tilde, X2) = E[X1tilde*X2] - E[X1tilde]*E[X2]     by definition of covariance
          = 0                                                   by OR
        cov(X1tilde, Y) = cov(X1tilde, delta0 + delta2*X2 + Ytilde)   by second
          = delta2*cov(X1tilde, X2) + cov(X1tilde, Ytilde)      by bilinearity
          = cov(X1tilde, Ytilde)                                by line 2
        => cov(X1tilde, Y)/var(X1tilde) = cov(X1tilde, Ytilde)/var(X1tilde)
    """,
    "annihilator": """
        M' = (I - X inv(X'X) X')'       by definition of M
          = I - X inv(X'X) X'           by transpose
          = M                           by annihilator
        M M = (I - X inv(X'X) X')(I - X inv(X'X) X')    by annihilator
          = I - 2 X inv(X'X) X' + X inv(X'X) X'X inv(X'X) X'
          = I - X inv(X'X) X'           by inverse
          = M                           by annihilator
    """,
    "trace_of_m": """
        tr(M) = tr(I_n) - tr(X (X'X)^-1 X')     by annihilator
          = n - tr((X'X)^-1 X'X)                by the cyclic property
          = n - tr(I_k)
          = n - k
    """,
    "expected_ssr": """
        E[uhat'uhat|X] = E[u'M'M u|X]       by residuals
          = E[u'M u|X]
          = E[tr(M u u')|X]                 by the trace trick
          = tr(M E[u u'|X])                 by taking out what is known
          = sigma2 tr(M)                    by H4
          = (n - k) sigma2                  by trace rules
    """,
    "origin_variance": """
        let S = sum(X_i^2)
        var(betahat|X) = var(beta + sum(X_i*u_i)/S | X)     by estimator, model
          = var(sum(X_i*u_i)|X) / S^2                       by variance rules
          = sum(X_i^2*var(u_i|X)) / S^2                     by uncorrelated, variance rules
          = sum(X_i^2*sigma2_i) / S^2                       by heteroskedasticity
    """,
    "origin_variance_matrix": """
        var(betahat|x) = var(beta + x'u/(x'x) | x)      by estimator, model
          = x'var(u|x)*x / (x'x)^2                      by variance rules
          = x'Omega*x / (x'x)^2                         by heteroskedasticity
    """,
    "linear_combination": """
        var(c'betahat|X) = c'var(betahat|X)c                    by variance rules
          = c'var(beta + inv(X'X)X'u|X)c                        by sampling error
          = c'inv(X'X)X'var(u|X)X inv(X'X)c                     by variance rules
          = sigma^2 c'inv(X'X)c                                 by H4
    """,
    "rescaling": """
        gammahat = cov(c X, Y) / var(c X)       by new, units
          = c cov(X, Y) / (c^2 var(X))          by covariance rules
          = betahat / c                         by old
    """,
}
