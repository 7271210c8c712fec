"""Noise clustering, and the outlier handling that possibilistic c-means shares with it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

import fcmlearn as fl
from fcmlearn.variants import noise_clustering, possibilistic

X12 = fl.datasets.x12().X
MIDPOINT, OUTLIER = (X12.tolist().index(point) for point in ([0, 0], [0, 10]))
INITIAL_CENTROIDS = np.array([(-3.0, 0.2), (3.0, 0.3)])
RATING_CENTRES = [(1, 1), (5, 1), (3, 5)]
each_robust_method = pytest.mark.parametrize("fit", [noise_clustering, possibilistic])


@pytest.mark.parametrize("m", [2, 2.6])
def test_noise_clustering_minimises_its_objective(minimise_jointly, m):
    def compute_objective(V, logits):
        U, D2 = softmax(logits, axis=1), ((X12[:, None] - V) ** 2).sum(axis=2)
        return (U[:, :2] ** m * D2).sum() + 4**2 * (U[:, 2] ** m).sum()

    J, (V, logits) = minimise_jointly(compute_objective, INITIAL_CENTROIDS, np.zeros((12, 3)))
    result = noise_clustering(X12, 2, m, delta=4, tol=1e-9)
    assert result.objective == pytest.approx(J, rel=1e-5)
    assert_allclose(result.centroids, V, atol=2e-3)
    assert_allclose(result.memberships, softmax(logits, axis=1)[:, :2], atol=5e-3)


def test_noise_clustering_with_huge_delta_equals_fcm():
    result = noise_clustering(X12, 2, 1.2, delta=1e12, init_centroids=INITIAL_CENTROIDS)
    assert_allclose(result.history, fl.fcm(X12, 2, 1.2, init_centroids=INITIAL_CENTROIDS).history)


def test_noise_clustering_rejects_zero_delta():
    with pytest.raises(ValueError, match="delta must be"):
        noise_clustering(X12, 2, delta=0)


@each_robust_method
@pytest.mark.parametrize("height", [10, 30, 1e6])
def test_labels_mark_only_outlier_of_x12_as_noise(fit, height):
    X = X12.copy()
    X[OUTLIER, 1] = height
    result = fit(X, 2)
    assert result.memberships[OUTLIER].max() < result.memberships[MIDPOINT].min() / 2
    assert np.flatnonzero(result.labels == -1).tolist() == [OUTLIER]
    assert np.abs(result.centroids[:, 1]).max() < 0.1
    assert repr(result).endswith("noise       1")
    assert_allclose(result.predict(X), result.memberships)


@pytest.mark.parametrize(
    ("d", "tight_size", "wide_size"), [(1, 300, 200), (2, 300, 200), (2, 470, 30), (5, 300, 200)]
)
def test_estimate_delta_keeps_wide_cluster(make_blobs, d, tight_size, wide_size):
    X = make_blobs(np.outer([0, 10, 30], np.ones(d)), [tight_size, wide_size, 1], [0.1, 1, 0]).X
    labels = noise_clustering(X, 2).labels
    assert (labels[:-1] == -1).sum() <= 3 and labels[-1] == -1


def test_estimate_delta_ignores_uniform_background(make_blobs):
    X = make_blobs([(0, 0), (6, 0), (3, 5)], sizes=100, spreads=0.5).X
    background = np.random.default_rng(1).uniform(-20, 25, (120, 2))
    labels = noise_clustering(np.vstack([X, background]), 3).labels
    assert np.bincount(labels[:300]).tolist() == [100] * 3 and (labels[300:] == -1).mean() > 0.9


@each_robust_method
@pytest.mark.parametrize(
    ("centres", "spread", "standardise"),
    [
        (RATING_CENTRES, 0.4, False),
        (RATING_CENTRES, 0.4, True),
        (RATING_CENTRES, 0.25, False),
        ([(1,), (7,)], 0.4, False),
        ([(1,) * 6, (5,) * 6, (1, 5) * 3], 0.35, False),
    ],
)
def test_estimate_cell_radius_keeps_ratings_out_of_noise(
    make_blobs, assert_recovers, fit, centres, spread, standardise
):
    X, labels, _ = make_blobs(centres, sizes=300, spreads=spread)
    result = fit(X.round(), len(centres), standardise=standardise)
    assert (result.labels == -1).mean() < 0.01
    assert_recovers(result, labels)


@each_robust_method
def test_estimate_cell_radius_keeps_outlier_among_ratings_as_noise(make_blobs, fit):
    X = make_blobs([*RATING_CENTRES, (12, 12)], sizes=[300, 300, 300, 1], spreads=0.4).X
    labels = fit(X.round(), 3).labels
    assert labels[-1] == -1 and (labels == -1).mean() < 0.01


def make_unequal_blobs(sizes, d=2, seed=0):
    """Return unit blobs that are 8 apart, and their centres in the order of a result's."""
    centres = np.pad([(0, 0), (4, 7), (8, 0)], [(0, 0), (0, d - 2)]) if d > 1 else [[0], [8], [16]]
    noise = np.random.default_rng(seed).normal(size=(sum(sizes), d))
    return np.repeat(centres, sizes, axis=0) + noise, centres


@each_robust_method
@pytest.mark.parametrize("outlier_count", [0, 20])
@pytest.mark.parametrize("seed", range(3))
def test_small_clusters_beside_large_one_are_not_noise(fit, outlier_count, seed):
    (blobs, centres), rng = (
        make_unequal_blobs([800, 60, 60], seed=seed),
        np.random.default_rng(seed),
    )
    angles = rng.uniform(0, 2 * np.pi, outlier_count)
    outliers = rng.uniform(20, 60, outlier_count) * [np.cos(angles), np.sin(angles)]
    result = fit(np.vstack([blobs, outliers.T]), 3)
    assert_allclose(result.centroids, centres, atol=0.6)
    assert (result.labels[:920] == -1).mean() < 0.02 and (result.labels[920:] == -1).all()


@each_robust_method
@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("sizes", [(2000, 40, 80), (500, 300, 30), (20_000, 600, 400)], ids=str)
def test_small_clusters_get_centroids_at_any_size_ratio(fit, sizes, d):
    X, _ = make_unequal_blobs(sizes, d)
    is_correct = fit(X, 3).labels == np.repeat([0, 1, 2], sizes)
    assert min(part.mean() for part in np.split(is_correct, np.cumsum(sizes)[:2])) > 0.9


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("sizes", [(800, 60, 60), (20_000, 600, 400)], ids=str)
def test_small_clusters_of_integers_get_centroids(sizes, d):
    X, centres = make_unequal_blobs(sizes, d)
    assert_allclose(noise_clustering(X.round(), 3).centroids, centres, atol=0.6)


def test_noise_clustering_lowers_m_or_warns_if_centroid_leaves_small_cluster():
    X, centres = make_unequal_blobs([5000, 50, 50])
    result = noise_clustering(X, 3)
    assert result.m < 2
    assert_allclose(result.centroids, centres, atol=0.6)
    with pytest.warns(fl.CollapseWarning, match="small cluster may be noise"):
        assert noise_clustering(X, 3, m=2).merged


@pytest.mark.parametrize("size", [150, 4000])
def test_group_of_outliers_takes_no_centroid_from_two_close_clusters(make_blobs, size):
    centres = [(0, 0), (4, 0), (8, 10)]
    result = noise_clustering(make_blobs([*centres, (-12, -12)], sizes=[size] * 3 + [25]).X, 3)
    assert_allclose(result.centroids, centres, atol=0.4)
    assert (result.labels[-25:] == -1).all()


@pytest.mark.parametrize("scale", [1e-3, 1, 1000])
def test_single_outlier_is_no_peak_at_any_scale_of_weights(scale):
    rng, centres = np.random.default_rng(0), [(0, 0), (3.5, 0), (0, 3.5)]
    X = np.vstack(
        [rng.normal(size=(90, 2)) + np.repeat(centres, 30, 0), rng.uniform(-30, 30, (8, 2))]
    )
    weights = scale * np.append(1e-3, np.ones(97))
    V = noise_clustering(X, 3, weights=weights).centroids
    assert fl.squared_distances(centres, V).min(axis=1).max() < 1


@pytest.mark.parametrize("c", [2, 4])
def test_noise_clustering_keeps_m_if_c_is_not_number_of_blobs(c):
    result = noise_clustering(make_unequal_blobs([300, 300, 300])[0], c)
    assert result.m == 2 and not result.merged


def test_noise_clustering_with_given_delta_has_lowest_objective(make_blobs):
    X = make_blobs([(0, 0), (4, 7), (8, 0)], sizes=[800, 60, 60]).X
    default = noise_clustering(X, 3)
    lowest = noise_clustering(X, 3, delta=default.model.delta)
    assert lowest.objective < 0.95 * default.objective
