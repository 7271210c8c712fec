"""Convert arguments to valid arrays and numbers, or raise an error with cause and remedy."""

import math
import os
import sys
from collections.abc import Collection, Sequence
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Fuzzifier = float | Literal["auto"]

ROUNDING_TOLERANCE = 16 * np.finfo(float).eps  # relative; makes 0.3 equal to 0.1 + 0.2
MAX_CLUSTERS = 5_000
MAX_MEMBERSHIPS = 500_000_000  # n × c; a fit holds two such arrays, 8 GB together
MAX_VALUES = 1_000_000_000  # n × d; 8 GB

ONLY_NUMBERS = "Only real numbers can be clustered: remove text and date columns."
MISSING_REMEDY = "Drop such rows, impute them, or use fcmlearn.variants.incomplete."


def is_lazy(X: Any) -> bool:
    return "dask" in sys.modules and hasattr(X, "__dask_graph__")


def is_auto(value: Any) -> bool:
    return isinstance(value, str) and value == "auto"


def as_frame(X: Any) -> Any:
    """Return a narwhals view of a polars or pyarrow table, or None for any other object."""
    if not hasattr(type(X), "schema"):
        return None
    import narwhals

    if type(X).__name__ == "RecordBatch":  # narwhals reads only pyarrow's Table
        X = sys.modules["pyarrow"].table(X)
    frame = narwhals.from_native(X, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        raise TypeError("X is a lazy table. Pass X.collect().")
    return frame if isinstance(frame, narwhals.DataFrame) else None


def get_feature_names(X: Any) -> list[str] | None:
    """Return the column names of a DataFrame, a data set or a table."""
    table = X if (frame := as_frame(X)) is None else frame
    names = getattr(table, "columns", getattr(table, "feature_names", None))
    return None if names is None else [str(name) for name in names]


def format_items(items: Sequence[object], most: int = 10) -> str:
    """Return the first `most` items, separated by commas."""
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"


def as_numbers(values: Any, name: str, first_row: int = 0, allow_nan: bool = False) -> Array:
    """Return finite float64 values of any shape, without a copy where possible.

    With `allow_nan`, every type of missing value becomes NaN.
    """
    if isinstance(values, str | bytes | os.PathLike):
        raise TypeError(
            f"{name} must hold numbers, but it looks like a file name. "
            f"Read the file first: fcmlearn.read_table({values!r}).X"
        )
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    if (frame := as_frame(values)) is not None:
        for column, dtype in frame.schema.items():
            if not (dtype.is_numeric() or dtype.is_boolean()):
                raise ValueError(f"{name} has {dtype} values in column {column!r}. {ONLY_NUMBERS}")
    try:
        array = np.asanyarray(values if frame is None else frame.to_numpy())
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Give each the same.") from None
    if array.size > MAX_VALUES:
        raise ValueError(
            f"{name} holds {array.size:,} values and the limit is {MAX_VALUES:,}. "
            "Take a sample of the rows, or give fcm a Dask array."
        )
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array or a list, not {type(values).__name__}.")

    def reject_cells(is_invalid: NDArray[np.bool_], remedy: str) -> None:
        if is_invalid.any():
            index = np.unravel_index(is_invalid.argmax(), is_invalid.shape)
            location = f"row {first_row + index[0]}"
            if array.ndim == 2:
                names = get_feature_names(values) or range(array.shape[1])
                location += f", column {names[index[1]]!r}"
            value = repr(str(array[index])) if isinstance(array[index], str) else array[index]
            raise ValueError(f"{name} has {value} in {location} (counted from 0). {remedy}")

    masked = np.ma.getmaskarray(array) if np.ma.isMaskedArray(array) else None
    if masked is not None and not allow_nan:
        reject_cells(masked, f"The value is masked. {MISSING_REMEDY}")
    if array.dtype.kind not in "biuf":
        import pandas as pd

        # One word makes NumPy turn a whole list into text, so look at the original items.
        if array.dtype.kind in "OUS":
            array = np.asarray(values, dtype=object)
            array = np.where(pd.isna(array), np.nan, array)
        is_number = np.vectorize(_is_number, otypes=[bool])
        reject_cells(~is_number(array) | (array.dtype.kind != "O"), ONLY_NUMBERS)
    numbers = np.asarray(array, dtype=np.float64)
    if masked is not None:
        numbers = np.where(masked, np.nan, numbers)
    if array.dtype.kind not in "biu" and not np.isfinite(numbers).all():
        reject_cells(np.isinf(numbers), "Drop rows with infinite values, or replace them.")
        if not allow_nan:
            remedy = MISSING_REMEDY if name == "X" else "Give a number there."
            reject_cells(np.isnan(numbers), remedy)
    return numbers


def _is_number(item: Any) -> bool:
    not_real = str | bytes | np.complexfloating | np.datetime64 | np.timedelta64
    return hasattr(item, "__float__") and not isinstance(item, not_real)


def as_points(X: Any, name: str = "X", allow_nan: bool = False) -> Array:
    """Return a matrix with one row for each point. A 1-D array is n points with one feature."""
    X = as_numbers(X, name, allow_nan=allow_nan)
    return X.reshape(validate_matrix_shape(X.shape, name))


def validate_matrix_shape(shape: tuple[int, ...], name: str = "X") -> tuple[int, int]:
    if len(shape) > 2:
        raise ValueError(
            f"{name} has shape {shape}, but needs one row for each point. "
            f"If it is an image with {shape[-1]} colour channels, pass {name}.reshape(-1, "
            f"{shape[-1]}). If it is a grey volume, with one value a voxel, pass {name}.ravel()."
        )
    if 0 in shape:
        raise ValueError(f"{name} is empty: its shape is {shape}. Give at least one number.")
    return shape[0], math.prod(shape[1:])


def as_degrees(U: Any, name: str = "U") -> Array:
    """Return a matrix of numbers from 0 to 1, whatever its rows sum to."""
    U = as_points(U, name)
    if U.min() < 0 or U.max() > 1 + 1e-6:
        row = ((U < 0) | (U > 1 + 1e-6)).any(axis=1).argmax()
        raise ValueError(f"{name} must lie between 0 and 1, but row {row} is {U[row]}.")
    return U


def as_memberships(U: Any, name: str = "U") -> Array:
    """Return a matrix of numbers from 0 to 1 whose rows sum to 1."""
    U = as_degrees(U, name)
    require_unit_row_sums(U, name)
    return U


def require_unit_row_sums(U: Array, name: str, hint: str = "") -> None:
    totals = U.sum(axis=1)
    row = np.abs(totals - 1).argmax()
    if abs(totals[row] - 1) > 1e-5:
        raise ValueError(
            f"Each row of {name} must sum to 1, but row {row} sums to {totals[row]:.6g}. "
            f"Give one row for each point, and divide each row by its sum.{hint}"
        )


def as_weights(weights: Any, n: int, first_row: int = 0) -> Array:
    weights = as_numbers(weights, "weights", first_row)
    require_shape(weights, (n,), "weights", "one number for each row of X")
    if weights.min() < 0:
        row = first_row + weights.argmin()
        raise ValueError(f"weights must be 0 or more, but row {row} has {weights.min():g}.")
    if weights.max() > 1e100:
        raise ValueError("weights above 1e100 would overflow. Divide them all by the largest.")
    return weights


def require_positive_weight(total: float) -> None:
    if total == 0:
        raise ValueError("All weights are zero. Give some rows a positive weight.")


def require_shape(array: Any, shape: tuple[int, ...], name: str, meaning: str) -> None:
    if array.shape != shape:
        hint = f" Is it transposed? Pass {name}.T." if array.shape[::-1] == shape else ""
        raise ValueError(f"{name} must have shape {shape}, {meaning}, not {array.shape}.{hint}")


def require_membership_limit(
    n: int, c: int, remedy: str = "Take fewer rows, or give fcm a Dask array."
) -> None:
    if n * c > MAX_MEMBERSHIPS:
        raise ValueError(
            f"{n:,} points × {c:,} clusters is more than the limit of {MAX_MEMBERSHIPS:,} "
            f"memberships. {remedy} Or lower c."
        )


def validate_cluster_count(c: Any) -> int:
    if isinstance(c, np.ndarray | list) and np.ndim(c) == 2:
        raise ValueError(
            "c must be the number of clusters, not a matrix. To start from memberships U of "
            "shape (n, c), write fcm(X, c, init_memberships=U); from centroids, init_centroids=V."
        )
    c = validate_integer(c, "c")
    if c > MAX_CLUSTERS:
        raise ValueError(f"c = {c:,} is more than the limit of {MAX_CLUSTERS:,}. Lower c.")
    return c


def validate_integer(value: Any, name: str, minimum: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer, {minimum} or more, not {value!r}.")
    return int(value)


def validate_boolean(value: Any, name: str) -> bool:
    if not isinstance(value, Integral | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def validate_real(value: Any, name: str, bound: float, hint: str, inclusive: bool = False) -> float:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (bound < number < math.inf or (inclusive and number == bound)):
        condition = f"{bound} or more" if inclusive else f"greater than {bound}"
        raise ValueError(f"{name} must be a finite number, {condition}, not {value!r}. {hint}")
    return number


def validate_fuzzifier(m: Any, allow_one: bool = False) -> float:
    if is_auto(m):
        raise ValueError("m must be a number here: only a whole fit takes 'auto'. Try fcm(X, c).m.")
    return validate_real(m, "m", 1, "m = 2 is usual, and 1.01 is almost k-means.", allow_one)


def validate_minkowski_p(p: Any, minimize: bool = False) -> float:
    if not (isinstance(p, Real) and p == math.inf):
        p = validate_real(p, "p", 0, "p = 2 is the Euclidean distance.")
    if minimize and not 1 <= p < math.inf:
        raise ValueError(
            f"centroid_rule='minimize' needs a finite p of at least 1, not {p:g}. "
            "Change p, or pass centroid_rule='mean'."
        )
    return float(p)


def validate_choice(value: Any, name: str, choices: Collection[str], hint: str = "") -> str:
    if not isinstance(value, str) or value not in choices:
        given = repr(value) if np.ndim(value) == 0 else "an array"
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {given}.{hint}")
    return value


def create_rng(seed: Any) -> np.random.Generator:
    """Return a local generator, so that NumPy's global state is never changed."""
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    return np.random.default_rng(validate_integer(seed, "seed", minimum=0))
