"""Weighted samples that stand for all rows."""

from typing import Any

import numpy as np

from fcmlearn import checks
from fcmlearn._data.blocks import Data
from fcmlearn.checks import Array

MIN_SAMPLE_SIZE, LARGE_ROW_COUNT = 2_000, 10_000


def draw_sample(data: Data) -> Data:
    """Draw a bounded number of rows by weight, and reweight them to the same total."""
    size = max(MIN_SAMPLE_SIZE, 20 * data.c, min(100 * data.c, LARGE_ROW_COUNT))
    if data.n <= size and not checks.is_lazy(data.X):
        return Data(data.X, data.explicit_weights, data.c)
    rng = np.random.default_rng(0)
    if data.explicit_weights is None:
        indices = np.sort(rng.choice(data.n, min(size, data.n), replace=False))
        X, counts = data.take_rows(indices)
        return Data(X, counts * (data.n / len(indices)), data.c)
    X, counts, total = draw_rows(data, size, rng)
    checks.require_positive_weight(total)
    return Data(X, counts * (total / size), data.c)


def draw_rows(data: Data, count: int, rng: np.random.Generator) -> tuple[Array, Array, float]:
    """Draw a row from each of `count` strata of equal weight. Return rows, counts and total."""
    total = data.sum_weights()
    X, counts = data.take_rows((np.arange(count) + rng.random(count)) * (total / count))
    return X, counts, total


def sample_indices(odds: Array, count: int, rng: np.random.Generator) -> Any:
    """Draw row indices with replacement, with probabilities proportional to `odds`."""
    cumulative = odds.cumsum()
    return cumulative.searchsorted((1 - rng.random(count)) * cumulative[-1])


def find_distinct_rows(data: Data, sample: Data) -> Array:
    """Return c distinct rows of positive weight, or all of them if there are fewer."""

    def select_distinct(X: Array, weights: Array) -> Array:
        X = X[weights > 0]
        X = X[np.lexsort(X.T)]
        is_new = np.ones(len(X), dtype=bool)
        is_new[1:] = (X[1:] != X[:-1]).any(axis=1)
        return X[is_new][: data.c]

    rows = select_distinct(sample.X[: 4 * data.c], sample.weights[: 4 * data.c])
    if len(rows) < data.c:
        rows = np.vstack(data.map_blocks(select_distinct))
        rows = select_distinct(rows, np.ones(len(rows)))
    return rows


def impute_missing(X: Array) -> Array:
    """Replace NaN by its feature's mean, which is accurate enough for initialisation."""
    if not (is_missing := np.isnan(X)).any():
        return X
    return np.where(is_missing, np.nansum(X, axis=0) / (~is_missing).sum(axis=0).clip(1), X)
