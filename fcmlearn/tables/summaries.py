"""Find rows of totals, means and other statistics, by their labels and by their arithmetic."""

import re

import numpy as np
import pandas as pd

SUMMARY_LABEL = re.compile(
    r"(?i)\b((grand|sub)?totals?|sum|summe|[合总小]计|mean|average|avg|平均.?|median|st\w*\W*dev\w*)\b"
)
# Alone, one of these is more likely a person or a state.
WEAK_LABEL = re.compile(r"(?i)\A(min|max|minimum|maximum|sd|std|count|标准差|最..)\W*$")
FOOTER = slice(-5, None)  # room for rows such as Mean, SD, Min, Max and N
TOLERANCE = 0.01  # relative, because printed sums, means and terms are all rounded


def find_summaries(labels: pd.DataFrame, X: pd.DataFrame) -> tuple[list[int], list[int]]:
    """Return the rows whose label and arithmetic both mark a summary, then those where one does."""
    is_labelled = np.zeros(len(X), dtype=bool)
    for _, column in labels.items():
        strong, weak = ([*filter(x.search, column.unique())] for x in (SUMMARY_LABEL, WEAK_LABEL))
        is_match = column.isin(strong + weak if strong or len(weak) > 1 else []).to_numpy()
        # Unlike a category such as Total or Partial, each summary follows a different group, or
        # they end blocks of two rows or more, as far as the end of the table.
        label, previous, earlier = (column.shift(k)[is_match] for k in range(3))
        if previous.is_unique or (is_match[-1] and (label.ne(previous) & label.ne(earlier)).all()):
            is_labelled |= is_match
    is_confirmed = _flag_blocks(X, is_labelled)
    is_confirmed |= X.index.isin(_find_overall(X[is_labelled], X[~is_confirmed & ~is_labelled]))
    # Unless groups have their own summaries, any row below the last one is a statistic too.
    if is_confirmed[FOOTER].any() and not is_labelled[: FOOTER.start].any():
        is_confirmed[np.flatnonzero(is_confirmed)[-1] :] = True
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
    """Return the rows that hold the means of the points, or their sums in half of the columns.

    Besides the labelled `rows`, this tests the largest point, and each point of the footer, whose
    means are those of the points above it.
    """
    if len(points) > 3:  # with fewer, a match without a label may well be chance
        rows = pd.concat([rows, points[FOOTER], points.loc[[points.abs().sum(axis=1).idxmax()]]])
    sums = points.sum() - points.reindex(rows.index, fill_value=0)
    is_sum = (abs(rows - sums) < TOLERANCE * abs(sums)).sum(axis=1) >= rows.count(axis=1) / 2
    sample = points[:1000]  # in a longer table, the footer hardly changes the means
    means = (sample.cumsum() / sample.notna().cumsum())[2:].shift().reindex(rows.index)
    # Unlike the range, the interquartile range is not inflated by an outlier or a code like -999.
    tolerance = (sample.quantile(0.75) - sample.quantile(0.25)) / 50
    is_mean = ~(abs(rows - np.where(means.isna(), points.mean(), means)) >= tolerance).any(axis=1)
    return rows.index[is_sum | is_mean & (rows.count(axis=1) > 1)]
