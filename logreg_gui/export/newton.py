"""The fit of an exported script where no library can be trusted with it. These functions are copied into the script.

A loss takes the predictors z and whether each row is of each predictor's class, both rows × predictors. It returns
the loss, its slope in z, and matrices whose squares add up to its curvature.
"""

from collections.abc import Callable

import numpy as np
from numpy import ndarray
from scipy import linalg, special


def logit(z: ndarray, yes: ndarray) -> tuple[ndarray, ...]:
    sign = np.where(yes, 1, -1)
    miss = special.expit(-sign * z)
    return -special.log_expit(sign * z), -sign * miss, np.sqrt([miss * special.expit(sign * z)])


def probit(z: ndarray, yes: ndarray) -> tuple[ndarray, ...]:
    sign = np.where(yes, 1, -1)
    ratio = np.sqrt(2 / np.pi) / special.erfcx(-sign * z / np.sqrt(2))  # of the density to the probability
    return -special.log_ndtr(sign * z), -sign * ratio, np.sqrt([abs(ratio * (ratio + sign * z))])


def cloglog(z: ndarray, yes: ndarray) -> tuple[ndarray, ...]:
    rate = np.exp(z.clip(-700, 300))
    ratio = 1 / special.exprel(rate)
    loss = np.where(yes, -np.log(-np.expm1(-rate)), rate)
    return loss, np.where(yes, -ratio, rate), np.sqrt([np.where(yes, abs(ratio * (ratio + rate - 1)), rate)])


def softmax(z: ndarray, yes: ndarray) -> tuple[ndarray, ...]:
    log_p = special.log_softmax(z, axis=1)
    p = np.exp(log_p)
    miss = (p * ~yes).sum(axis=1, keepdims=True)
    roots = np.array([np.sqrt(p[:, [k]]) * (unit - p) for k, unit in enumerate(np.eye(z.shape[1]))])
    return np.where(yes, -log_p, 0), np.where(yes, -miss, p), roots


def pivot(z: ndarray, yes: ndarray) -> tuple[ndarray, ...]:
    """A softmax with one more class, whose predictor is 0."""
    loss, slope, roots = softmax(np.column_stack([z, np.zeros(len(z))]), np.column_stack([yes, ~yes.any(axis=1)]))
    return loss, slope[:, :-1], roots[:, :, :-1]


def firth(X: ndarray, yes: ndarray, counts: ndarray, start: ndarray) -> ndarray:
    """Minimise the logit's loss − ½ log det XᵀWX, from a start: it is not convex."""

    def objective(w: ndarray) -> tuple[float, ndarray, ndarray]:
        loss, slope, roots = logit(X @ w, yes)
        Q, R = np.linalg.qr(X * (np.sqrt(counts) * roots[0])[:, None])
        leverage = (Q**2).sum(axis=1)
        gradient = (counts * slope + leverage * (special.expit(X @ w) - 0.5)) @ X
        bound = X.T * ((counts + leverage) * roots[0] ** 2) @ X  # on the Hessian
        return counts @ loss - np.log(abs(R.diagonal())).sum(), gradient, bound

    w = start
    for _ in range(20_000):
        value, gradient, bound = objective(w)
        step = np.linalg.solve(bound, gradient)
        if gradient @ step < 1e-20:
            break
        w = w - step * next(
            t for t in 0.5 ** np.arange(1100) if objective(w - t * step)[0] <= value + 1e-13 * abs(value)
        )
    return w


def triangle(*blocks: ndarray) -> ndarray:
    return np.asarray(np.linalg.qr(np.vstack(blocks), mode="r"))


def newton(
    loss: Callable[..., tuple[ndarray, ...]], X: ndarray, yes: ndarray, counts: ndarray, l1: ndarray, l2: ndarray
) -> ndarray:
    """Minimise the loss + l1·|w| + l2·w²/2. No step takes a weight under L1 past zero."""
    shape = yes.shape[1], X.shape[1]
    l1, l2, w = np.tile(l1, shape[0]), np.tile(l2, shape[0]), np.zeros(shape).ravel()
    damping = 1e-7 if (l1 + l2).any() else 1e-14

    def objective(w: ndarray) -> float:
        return counts @ loss(X @ w.reshape(shape).T, yes)[0].sum(axis=1) + l1 @ abs(w) + l2 @ w**2 / 2

    for _ in range(500):
        z = X @ w.reshape(shape).T
        slope, roots = loss(z, yes)[1:]
        gradient = (slope.T * counts @ X).ravel() + l2 * w
        sign = np.where(w == 0, -np.sign(gradient), np.sign(w)) * (l1 > 0)
        R = np.diag(np.sqrt(l2))  # the Hessian is R.T @ R, but forming it would lose half the digits
        for root in roots * np.sqrt(counts)[:, None]:
            R = triangle(R, (root[:, :, None] * X[:, None]).reshape(len(X), -1))
        free = (w != 0) | (abs(gradient) > l1)
        step = np.zeros(len(w))
        while free.any():
            ridge = np.diag(damping * np.linalg.norm(R[:, free], axis=0) + 1e-150)
            factor = triangle(R[:, free], ridge)
            step[free] = -linalg.cho_solve((factor, False), (gradient + l1 * sign)[free])
            stuck = (w == 0) & (step * sign < 0)
            if not stuck.any():
                break
            free[stuck], step[stuck] = False, 0
        shrinking = step * sign < 0
        to_zero = np.min(-w[shrinking] / step[shrinking] * (1 + 1e-12), initial=1)
        highest = objective(w) * (1 + 1e-14)
        for length in [*(t for t in 0.5 ** np.arange(10) if t > to_zero), *(to_zero * 0.5 ** np.arange(100))]:
            trial = np.where((w + length * step) * sign < 0, 0, w + length * step)
            if objective(trial) <= highest:
                w = trial
                break
        if to_zero == 1 and np.allclose(loss(z + X @ step.reshape(shape).T, yes)[1], slope, rtol=1e-8, atol=1e-200):
            break
    return w.reshape(shape)
