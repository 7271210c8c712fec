"""Check a user's variant for mistakes that Python and NumPy would accept silently."""

import difflib
import inspect
from typing import Any

import numpy as np

from fcmlearn._data.blocks import Data
from fcmlearn.checks import Array
from fcmlearn.clusters import Clusters

REMEDY = "If a row's result depends on other rows, or on its index, set one_block = True."
HOOKS = {name: value for name, value in vars(Clusters).items() if name[0] != "_" and len(name) > 4}


def validate_method_names(variant: type[Clusters]) -> None:
    """Reject an unused member that resembles a member of Clusters that is not overridden."""
    members: dict[str, Any] = {}
    for cls in variant.__mro__[: variant.__mro__.index(Clusters)]:
        members = dict(vars(cls)) | members
    methods = {name: value for name, value in members.items() if inspect.isfunction(value)}
    used_names = {name for method in methods.values() for name in method.__code__.co_names}
    for name in members.keys() - used_names - vars(Clusters).keys():
        # A parameter may resemble a method, as `label` does.
        inherited = [
            hook
            for hook, value in HOOKS.items()
            if hook not in members and callable(value) == callable(members[name])
        ]
        matches = difflib.get_close_matches(name.lower(), inherited, cutoff=0.75)
        if name in methods and not matches:
            matches = [key for key in inherited if _has_same_parameters(methods[name], HOOKS[key])]
        if matches and not name.startswith("_"):
            raise TypeError(
                f"{variant.__name__}.{name} is never used, and does not override {matches[0]}. "
                f"Rename it to {matches[0]}, or to _{name} if it is your own helper."
            )


def _has_same_parameters(method: Any, hook: Any) -> bool:
    """A single parameter, such as X or U, is too common to identify a hook."""
    names = list(inspect.signature(hook).parameters) if inspect.isfunction(hook) else []
    return len(names) > 3 and names == list(inspect.signature(method).parameters)


def validate_variant(clusters: Clusters, data: Data, sample: Data) -> None:
    """Call each method once, and check its result."""

    def require_shape(value: Any, method: str, *shape: int) -> Array:
        if not isinstance(value, np.ndarray) or value.shape != shape:
            actual = f"shape {value.shape}" if isinstance(value, np.ndarray) else repr(value)
            raise ValueError(
                f"{clusters.name}.{method} must return an array of shape {shape}, with an entry "
                f"or a row for each point, not {actual}. Check the axis of each sum."
            )
        return value

    def evaluate_methods(X: Array) -> Array:
        D2 = require_shape(clusters.distances(X), "distances", len(X), data.c)
        if D2.min() < -1e-9 * D2.max():
            raise ValueError(
                f"{clusters.name}.distances returned {D2.min():.3g}. Keep them at 0 or more, "
                "and put the rest of J in penalty."
            )
        U = require_shape(clusters.memberships(D2), "memberships", len(X), data.c)
        if (U < 0).any():
            raise ValueError(
                f"{clusters.name}.memberships returned {U.min():.3g}. Keep them at 0 or more."
            )
        return np.column_stack([U, D2, require_shape(clusters.penalty(D2, U), "penalty", len(X))])

    try:
        expected = evaluate_methods(sample.X)[::2]
        actual = expected if clusters.one_block else evaluate_methods(sample.X[::2])
    except (ValueError, IndexError) as error:
        if not clusters.one_block and not str(error).startswith(clusters.name):
            error.add_note(f"{clusters.name} may receive only a subset of the rows. {REMEDY}")
        raise
    if not np.allclose(actual, expected, atol=1e-9 * np.nanmax(abs(expected)), equal_nan=True):
        raise ValueError(f"{clusters.name} gives another result on a subset of the rows. {REMEDY}")
    moved = clusters.moved(clusters.V, data.X, data.compute_memberships(clusters), data.weights)
    if not isinstance(moved, Clusters):
        raise ValueError(f"{clusters.name}.moved must return clusters, as in self.replace(V=V).")
