"""Detect discrete features, on whose repeated values a cluster's spread would collapse to 0."""

from typing import Any

import numpy as np

from fcmlearn.checks import Array


def compute_quantile(values: Array, weights: Array, fraction: float) -> float:
    """Return a weighted quantile of the positive values, or 0 if there are none."""
    weights = weights * (values > 0)
    if not weights.any():
        return 0
    return float(np.quantile(values, fraction, weights=weights, method="inverted_cdf"))


def estimate_steps(X: Array, weights: Array, min_fraction: float) -> Array:
    """Return each feature's quantisation step, or 0 unless a value has min_fraction of weight."""
    steps = np.zeros(X.shape[1])
    for feature, x in enumerate(X.T):
        values, indices = np.unique(x, return_inverse=True)
        totals = np.bincount(indices, weights)
        is_repeated = totals.max() > weights.min()  # repeated rows may arrive as one, with a weight
        if is_repeated and totals.max() >= min_fraction * weights.sum():
            # A low quantile, not the minimum, so that a few imputed values do not hide the step.
            steps[feature] = compute_quantile(abs(x - values[totals.argmax()]), weights, 0.1)
    return steps


def estimate_cell_radius(X: Array, weights: Array, V: Array, labels: Any) -> float:
    """Return half the diagonal of a quantisation cell: discrete data resolves no smaller radius."""
    steps = estimate_steps(X, weights, 0.5 / len(V))  # enough to be a cluster's median
    # A step counts only if it occurs within clusters, not between them or in a rare outlier.
    min_weight = max(0.01, 1.5 / len(X)) * weights.sum()
    is_varying = weights @ (abs(X - V[labels]) > steps / 4) > min_weight
    return float(np.linalg.norm(steps * is_varying)) / 2
