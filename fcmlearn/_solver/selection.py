"""Select the run with the lowest J: by restarts or local search, and at a lower m if needed."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice

import numpy as np

from fcmlearn import checks
from fcmlearn._data.blocks import Data
from fcmlearn._data.sampling import LARGE_ROW_COUNT, MIN_SAMPLE_SIZE
from fcmlearn._solver.acceleration import AndersonUpdate
from fcmlearn._solver.collapse import count_lost_clusters
from fcmlearn._solver.convergence import ConvergenceMonitor
from fcmlearn._solver.coreset import build_coreset
from fcmlearn._solver.initialisation import draw_initial_state, prepare_clusters
from fcmlearn._solver.options import Options
from fcmlearn._solver.problem import Problem
from fcmlearn._solver.search import is_improvement, relocate_centroids
from fcmlearn._solver.seeding import kmeans_plus_plus
from fcmlearn.algorithm import Run, State, initialise_state, run_iterations, update_state
from fcmlearn.checks import Array
from fcmlearn.clusters import Clusters, find_per_cluster_arrays, is_shipped

MAX_VARIANT_INITS = 6
COARSE_STOPPING = Options(tol=1e-3, max_iter=100)


@np.errstate(all="ignore")
def select_best_run(problem: Problem) -> tuple[Run, int]:
    """Return the best run at the first m that loses no cluster, and its lost cluster count."""
    options, data = problem.options, problem.data
    is_large = (data.n >= LARGE_ROW_COUNT or checks.is_lazy(data.X)) and not data.one_block
    search, rows = (run_coreset_search, problem.sample) if is_large else (run_search, data)
    failures: list[tuple[Run, int]] = []
    with data.limit_blas(), closing(problem.reporter):
        for m in problem.fuzzifiers:
            if failures and options.verbose:
                print(f"Centroids merged; trying m = {m:g}.")
            clusters = prepare_clusters(problem, m)
            if options.is_textbook or not checks.is_auto(options.n_init):
                run = run_restarts(problem, clusters)
            else:
                problem.reporter.is_searching = True
                run = search(problem, clusters, build_coreset(data, problem.sample, problem.rng))
            lost_count = count_lost_clusters(data, _get_sample(problem), run)
            if not lost_count and run.converged:  # a centroid may have left a small cluster
                lost_count = int(_revise_run(problem, rows, run) is not run.clusters)
            if lost_count == 0:
                return run, 0
            failures.append((run, lost_count))
    return failures[0]


def run_search(problem: Problem, clusters: Clusters, coreset: Data) -> Run:
    """Run from k-means++, and once more from better centroids if a search finds them."""
    initial = clusters.replace(V=kmeans_plus_plus(coreset, problem.rng, clusters.reach))
    run = run_once(problem, problem.data, initial)
    best = find_best_clusters(problem, problem.data, clusters, run)
    if best is not run.clusters:
        run = run_once(problem, problem.data, best)
    problem.reporter.print_history(run.history)
    return run


def run_coreset_search(problem: Problem, clusters: Clusters, coreset: Data) -> Run:
    """Search on a weighted sample, the coreset, so that only the last run reads all rows."""
    initial = clusters.replace(V=kmeans_plus_plus(coreset, problem.rng, clusters.reach))
    first = run_coarsely(problem, coreset, initial)
    best = find_best_clusters(problem, coreset, clusters, first)
    problem.reporter.is_searching = False
    return run_once(problem, problem.data, best, coreset)


def run_restarts(problem: Problem, clusters: Clusters) -> Run:
    """Run from n_init initialisations, and return the run with the lowest J."""
    data, runs = problem.data, []
    variant_inits = iter(clusters.more_starts(data.X, data.weights, problem.rng))
    for index in range(problem.options.init_count):
        U = next(variant_inits, None) if index and problem.options.init == "k-means++" else None
        monitor, update = _create_monitor(problem, problem.options), _create_update(problem)
        runs.append(run_iterations(data, draw_initial_state(problem, clusters, U), monitor, update))
    return min(runs, key=lambda run: run.J)


def run_once(problem: Problem, rows: Data, initial: Clusters, coreset: Data | None = None) -> Run:
    """Run the loop on `rows` from the centroids of `initial`, with the user's criterion."""
    monitor, update = _create_monitor(problem, problem.options), _create_update(problem, coreset)
    return run_iterations(rows, initialise_state(rows, initial), monitor, update)


def run_coarsely(problem: Problem, rows: Data, initial: Clusters, U: Array | None = None) -> Run:
    """Run the loop from `initial`, or from U, just far enough to compare initialisations."""
    monitor, update = _create_monitor(problem, COARSE_STOPPING), _create_update(problem)
    return run_iterations(rows, initialise_state(rows, initial, U), monitor, update)


def find_best_clusters(problem: Problem, rows: Data, clusters: Clusters, best: Run) -> Clusters:
    """Try a variant's own initialisations, then relocations, and return the best clusters."""
    if not best.converged and len(best.history) < COARSE_STOPPING.max_iter:
        return best.clusters  # max_iter cut it short, so any run from it would win
    for U in islice(clusters.more_starts(rows.X, rows.weights, problem.rng), MAX_VARIANT_INITS):
        run = run_coarsely(problem, rows, clusters, U)
        best = run if is_improvement(run.J, best.J) else best
    # A relocation moves only a centroid, and would leave other parameters inconsistent.
    if rows.c > 1 and not clusters.one_block and not find_per_cluster_arrays(best.clusters):
        best = relocate_centroids(rows, best, problem.rng, problem.reporter)
    return _revise_run(problem, rows, best)


def _revise_run(problem: Problem, rows: Data, run: Run) -> Clusters:
    """Return `run.clusters`, or those that the variant prefers although their J is higher."""
    # A sample holds only its own rows' evidence, whatever its weights sum to.
    counts = rows.weights * (min(problem.original.n, MIN_SAMPLE_SIZE) / rows.weights.sum())
    return problem.clusters._revise(run.clusters, rows.X, counts)


def _create_monitor(problem: Problem, stopping: Options) -> ConvergenceMonitor:
    return ConvergenceMonitor(stopping, _get_sample(problem), problem.reporter)


def _get_sample(problem: Problem) -> Data:
    return problem.data if problem.data.one_block else problem.sample


def _create_update(problem: Problem, coreset: Data | None = None) -> Callable[[Data, State], State]:
    accelerate, clusters = problem.options.accelerate, problem.clusters
    if checks.is_auto(accelerate):
        is_supported = clusters.auto_accelerate and clusters.is_objective_monotonic
        is_large = problem.original.n >= LARGE_ROW_COUNT
        accelerate = is_supported and is_large and not problem.options.is_textbook
    return AndersonUpdate(coreset if is_shipped(clusters) else None) if accelerate else update_state
