"""Validate the arguments of `fcm` and `steps`, and convert the data to working units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fcmlearn import checks
from fcmlearn._data.blocks import Data
from fcmlearn._data.columns import Schema, get_recorded_scaling
from fcmlearn._data.deduplication import deduplicate_rows
from fcmlearn._data.sampling import draw_sample, find_distinct_rows
from fcmlearn._data.scaling import fit_scaling, rescale_parameters
from fcmlearn._data.validation import as_data
from fcmlearn._solver.collapse import FALLBACK_FUZZIFIERS
from fcmlearn._solver.minkowski import Minkowski
from fcmlearn._solver.options import Options
from fcmlearn._solver.progress import Reporter
from fcmlearn.checks import Array
from fcmlearn.clusters import Clusters, is_plain_fcm


@dataclass(frozen=True)
class Problem:
    """Validated input. Except for `options` and `original`, it is in working units."""

    options: Options
    original: Data  # the rows as they were passed
    data: Data  # the rows that the loop reads
    sample: Data
    schema: Schema
    clusters: Clusters  # with V at init_centroids, or else at c distinct rows
    fuzzifiers: list[float]  # m, then the values to try if centroids merge
    init_memberships: Array | None
    empty_rows: Any  # the indices of rows with no values
    rng: np.random.Generator
    reporter: Reporter


@np.errstate(all="ignore")
def validate_problem(
    X: Any, c: Any, m: Any, options: Options, keep_all_rows: bool = False
) -> Problem:
    clusters = _create_clusters(options)
    data = original = as_data(X, options.weights, checks.validate_cluster_count(c), clusters)
    names = checks.get_feature_names(X)
    _require_supported(original, clusters, options)
    empty_rows = _find_empty_rows(original, names) if clusters.takes_gaps else []

    # Steps and initial memberships need one row for each row of X.
    if not keep_all_rows and options.init_memberships is None and options.init == "k-means++":
        data = deduplicate_rows(data)
    scaling = fit_scaling(data, clusters, options.standardise)
    if (transformed := scaling.transform(data.X)) is not data.X:
        data = data.replace_rows(transformed, data.explicit_weights)
    sample = draw_sample(data)
    schema = Schema(names, scaling, get_recorded_scaling(X))

    V = find_distinct_rows(data, sample)
    if len(V) < c:
        which = "" if options.weights is None else " with a positive weight"
        raise ValueError(f"c = {c} is more than the {len(V)} distinct rows{which}. Lower c.")
    if options.init_centroids is not None:
        data_rows = scaling.inverse_transform(V)
        V = schema.match_columns(options.init_centroids, data_rows, "init_centroids")
        V = checks.as_points(V, "init_centroids")
        checks.require_shape(V, (data.c, data.d), "init_centroids", "a row for each cluster")
        V = scaling.transform_clipped(V)
    if (U := options.init_memberships) is not None:
        U = checks.as_numbers(U, "init_memberships")
        checks.require_shape(U, (data.n, data.c), "init_memberships", "a row for each point")
        U = checks.as_memberships(U, "init_memberships")
    return Problem(
        options,
        original,
        data,
        sample,
        schema,
        clusters=rescale_parameters(clusters, 1 / scaling.scale).replace(V=V),
        fuzzifiers=_list_fuzzifiers(m, clusters),
        init_memberships=U,
        empty_rows=empty_rows,
        rng=checks.create_rng(options.seed),
        reporter=Reporter(options, scaling),
    )


def _create_clusters(options: Options) -> Clusters:
    is_minimising = options.centroid_rule == "minimize"
    p = checks.validate_minkowski_p(options.p, is_minimising)
    if options.variant is None:
        return Minkowski(p=p) if p != 2 and is_minimising else Clusters(p=p)
    if not isinstance(options.variant, Clusters) or p != 2:
        raise TypeError(
            "variant must be an instance of your class, as in variant=Mine(), with no p."
        )
    return options.variant


def _list_fuzzifiers(m: Any, clusters: Clusters) -> list[float]:
    if checks.is_auto(m):
        return [clusters.m, *(lower for lower in FALLBACK_FUZZIFIERS if lower < clusters.m)]
    return [checks.validate_fuzzifier(m, allow_one=clusters.m == 1)]


def _require_supported(data: Data, clusters: Clusters, options: Options) -> None:
    if data.c > data.n:
        hint = " Is X transposed? Each row must be one point: pass X.T." if data.d > data.n else ""
        raise ValueError(f"c = {data.c} is more than the {data.n} rows of X. Lower c.{hint}")
    if clusters.p < (min_p := np.log10(data.d) / 50):  # d^(2/p) would exceed 1e100
        raise ValueError(
            f"p = {clusters.p:g} makes distances in {data.d} features overflow. "
            f"Raise p to {np.ceil(1000 * min_p) / 1000:g} or more."
        )
    if options.accelerate not in ("auto", False) and not clusters.is_objective_monotonic:
        raise ValueError("accelerate=True needs J to fall. Set centroid_rule='minimize'.")
    if checks.is_lazy(data.X) and options.init_memberships is not None:
        raise ValueError("A Dask array does not support init_memberships. Pass init_centroids.")
    if checks.is_lazy(data.X) and not is_plain_fcm(clusters):
        requested = clusters.name if clusters.p == 2 else "p other than 2"
        raise ValueError(
            f"A Dask array supports plain FCM at p = 2, not {requested}. "
            "Pass X.compute(), or a sample of it that fits in memory."
        )


def _find_empty_rows(data: Data, names: list[str] | None) -> Any:
    is_missing = np.isnan(data.X)
    if (is_empty_column := is_missing[data.weights > 0].all(axis=0)).any():
        column = (names or range(data.d))[is_empty_column.argmax()]
        raise ValueError(f"Column {column!r} of X has no values at all. Remove it.")
    return np.flatnonzero(is_missing.all(axis=1))
