"""Tell a centroid at a peak of the density from one that shares its cluster with another."""

from typing import Any

import numpy as np

from fcmlearn.checks import Array
from fcmlearn.clusters import Clusters
from fcmlearn.formulas import squared_distances
from fcmlearn.variants.quantisation import estimate_cell_radius


def assign_points(clusters: Clusters, X: Array) -> tuple[Any, Any]:
    """Return the index of each point's nearest centroid, and whether that is within `reach`."""
    D2 = clusters.distances(X)
    return D2.argmin(axis=1), D2.min(axis=1) <= clusters.reach**2


def flag_peaks(clusters: Clusters, X: Array, counts: Array) -> Any:
    """Flag each cluster whose density falls, by three standard errors, towards its neighbour.

    The line to the nearest other centroid runs from 0 to 1, so the cluster ends at ½. This
    compares the density between −¼ and ¼ with that between ¼ and ½.
    """
    V, (labels, is_member) = clusters.V, assign_points(clusters, X)
    lines = (V[squared_distances(V, V).argsort(axis=1)[:, 1]] - V)[labels]
    lengths = np.linalg.norm(lines, axis=1)
    positions = np.vecdot(X - V[labels], lines) / lengths**2
    # Spread each discrete value over its cell, or the density would fall to 0 between values.
    widths = (2 * estimate_cell_radius(X, counts, V, labels) / lengths).clip(1e-9)
    inside, outside = (((positions - edge) / widths + 1 / 2).clip(0, 1) for edge in (-1 / 4, 1 / 4))
    terms = is_member * ((inside - outside) / 2 - outside)
    excess, variance = (np.bincount(labels, counts * terms**k, len(V)) for k in (1, 2))
    return excess > 3 * np.sqrt(variance)
