"""The affine map from the user's units to the working units of a fit."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fcmlearn._data.blocks import Data
from fcmlearn.checks import ROUNDING_TOLERANCE, Array
from fcmlearn.clusters import Clusters

MAX_COORDINATE = 1e100  # in working units; any point beyond is equally far from all the data


class Scaling(NamedTuple):
    """working = (x − origin) / scale, or with `spreads`, (x − origin) / spreads."""

    origin: Array
    scale: float = 1.0
    spreads: Array | None = None  # standard deviations; infinite for a constant feature

    @property
    def unit_lengths(self) -> Array:
        """The length of one working unit along each feature, in the user's units."""
        if self.spreads is None:
            return np.full(len(self.origin), self.scale)
        return np.where(np.isinf(self.spreads), 0, self.spreads)

    def select_features(self, indices: list[int]) -> "Scaling":
        """Return a standard scaling for only these features."""
        return Scaling(self.origin[indices], self.scale, np.asarray(self.spreads)[indices])

    def is_close(self, other: "Scaling") -> bool:
        own, expected = [self.origin, self.unit_lengths], [other.origin, other.unit_lengths]
        return np.allclose(own, expected, rtol=1e-12, atol=1e-6 * other.unit_lengths)

    def transform(self, X: Any) -> Any:
        if self.spreads is None and self.scale == 1 and not self.origin.any():
            return X
        X = X - self.origin
        X /= self.scale if self.spreads is None else self.spreads
        return X

    @np.errstate(all="ignore")
    def transform_clipped(self, X: Array) -> Array:
        """Transform points that may lie far outside the data, such as new points."""
        return self.transform(X).clip(-MAX_COORDINATE, MAX_COORDINATE)

    @np.errstate(all="ignore")
    def inverse_transform(self, V: Array) -> Array:
        return V * self.unit_lengths + self.origin

    @np.errstate(all="ignore")
    def inverse_transform_squares(self, squares: Any) -> Any:
        return squares * self.scale * self.scale


def compute_ranges(data: Data) -> tuple[Array, Array]:
    """Return the minimum and the maximum of each feature, ignoring NaN."""

    def reduce_block(X: Array, _: Array) -> tuple[Array, Array]:
        columns = np.asfortranarray(X) if X.shape[1] < 32 else X  # NumPy is slow along short rows
        return np.fmin.reduce(columns), np.fmax.reduce(columns)

    minima, maxima = zip(*data.map_blocks(reduce_block), strict=True)
    return np.fmin.reduce(minima), np.fmax.reduce(maxima)


def fit_scaling(data: Data, clusters: Clusters, standardise: bool) -> Scaling:
    """Return the scaling from the input to the units in which `clusters` is fitted."""
    if standardise:
        return fit_standard_scaling(data)
    if clusters.powers_of_length is None:  # the variant's parameters cannot be rescaled
        return Scaling(np.zeros(data.d))
    return fit_exact_scaling(data)


def fit_exact_scaling(data: Data) -> Scaling:
    """Return a scaling with no rounding error, after which d² cannot overflow or underflow."""
    low, high = compute_ranges(data)
    # Only features far from 0, such as timestamps, need a shift, and they subtract exactly.
    origin = np.where(high / 2 - low / 2 <= np.abs(low) / 32, low, 0)
    magnitude = float(np.abs([low - origin, high - origin]).max())
    if magnitude == 0 or 1e-30 < magnitude < 1e30:
        return Scaling(origin)
    return Scaling(origin, 2.0 ** (math.frexp(magnitude)[1] - 1))


@np.errstate(all="ignore")
def fit_standard_scaling(data: Data) -> Scaling:
    """Return the scaling to weighted mean 0 and standard deviation 1."""
    low, high = compute_ranges(data)
    half_range = high / 2 - low / 2

    def compute_mean(function: Callable[[Array], Array]) -> Array:
        def sum_block(X: Array, weights: Array) -> tuple[Array, Array]:
            Z = (X / 2 - low / 2) / half_range  # from 0 to 1, so no square overflows
            return np.dot(weights, np.nan_to_num(function(Z))), np.dot(weights, ~np.isnan(X))

        total, count = np.sum(data.map_blocks(sum_block), axis=0)
        return total / count

    mean = compute_mean(lambda Z: Z)
    spreads = 2 * np.sqrt(compute_mean(lambda Z: (Z - mean) ** 2)) * half_range
    is_varying = (half_range > ROUNDING_TOLERANCE * np.maximum(-low, high)) & (spreads > 0)
    origin = low + mean * half_range + mean * half_range  # 2 * half_range could overflow
    return Scaling(origin, 1.0, np.where(is_varying, spreads, np.inf))


@np.errstate(all="ignore")
def rescale_parameters(clusters: Clusters, factor: float) -> Clusters:
    """Return the clusters with their parameters, except V, for data `factor` times as large."""
    parameters = {}
    for name, exponent in (clusters.powers_of_length or {}).items():
        if (value := getattr(clusters, name, None)) is not None:
            for _ in range(exponent):  # factor ** 2 alone could overflow
                value = value * factor
            parameters[name] = value
    return clusters.replace(**parameters)
