"""Find rows of totals, means and other statistics, by their labels and by their arithmetic."""

import re

import numpy as np
import pandas as pd

SUMMARY_LABEL = re.compile(
    r"(?i)\b((grand|sub)?totals?|sum|summe|[合总小]计|mean|average|平均.?|median|st\w*\W*dev\w*)\b"
)
# Alone, one of these is more likely a person or a state.
WEAK_LABEL = re.compile(r"(?i)\A(min|max|minimum|maximum|sd|std|count|标准差|最..)\W*$")
TOLERANCE = 0.01  # relative, because printed sums, means and terms are all rounded


def find_summaries(labels: pd.DataFrame, X: pd.DataFrame) -> tuple[list[int], list[int]]:
    """Return the rows whose label and arithmetic both mark a summary, then those where one does."""
    is_labelled = np.zeros(len(X), dtype=bool)
    for _, column in labels.items():
        strong, weak = ([*filter(x.search, column.unique())] for x in (SUMMARY_LABEL, WEAK_LABEL))
        is_match = column.isin(strong + weak if strong or len(weak) > 1 else []).to_numpy()
        # Each subtotal follows a different group, unlike a category such as Total or Partial.
        if column.shift()[is_match].is_unique or _flag_blocks(X, is_match)[is_match.argmax()]:
            is_labelled |= is_match
    is_confirmed = _flag_blocks(X, is_labelled)
    is_confirmed |= X.index.isin(_find_overall(X[is_labelled], X[~is_confirmed & ~is_labelled]))
    is_footer = np.minimum.accumulate(is_labelled[::-1])[::-1]  # such as Mean, SD, Min and Max
    is_confirmed[is_footer] = is_confirmed[is_footer].any()
    return list(X.index[is_labelled & is_confirmed]), list(X.index[is_labelled ^ is_confirmed])


def _flag_blocks(X: pd.DataFrame, is_labelled: np.ndarray) -> np.ndarray:
    """Flag each row that holds the sums of the block above it or, if it is labelled, the means."""
    flags, start = np.zeros(len(X), dtype=bool), 0
    while len(block := X.iloc[start : start + 1000].to_numpy()) > 2:
        sums, counts = np.nancumsum(block, axis=0) - block, np.arange(len(block)).clip(1)[:, None]
        tolerance = TOLERANCE * (np.fmax.accumulate(block) - np.fmin.accumulate(block))
        is_sum = ~(abs(block - sums) > tolerance).any(axis=1) & (X.shape[1] > 1)
        is_mean = ~(abs(block - sums / counts) > tolerance).any(axis=1)
        is_match = (is_sum | is_mean & is_labelled[start : start + 1000]) & tolerance.any(axis=1)
        if not is_match[2:].any():
            break
        start += is_match[2:].argmax() + 3
        flags[start - 1] = True
    return flags


def _find_overall(rows: pd.DataFrame, points: pd.DataFrame) -> pd.Index:
    """Return the rows that hold the means of all points, or their sums in half of the columns."""
    if len(points) > 3:  # with fewer, a match without a label may well be chance
        rows = pd.concat([rows, points.loc[[points.index[-1], points.abs().sum(axis=1).idxmax()]]])
    sums = points.sum() - points.reindex(rows.index, fill_value=0)
    is_sum = (abs(rows - sums) < TOLERANCE * abs(sums)).sum(axis=1) >= rows.count(axis=1) / 2
    tolerance = (points[:1000].quantile(0.75) - points[:1000].quantile(0.25)) / 20
    is_mean = ~(abs(rows - points.mean()) > tolerance).any(axis=1)
    return rows.index[is_sum | is_mean & (points.shape[1] > 1)]
