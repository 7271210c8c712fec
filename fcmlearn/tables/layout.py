"""Find the header among a file's rows, and arrange the rows below it as a DataFrame."""

from statistics import mode

import numpy as np
import pandas as pd

from fcmlearn.checks import Array, format_items
from fcmlearn.errors import InputError
from fcmlearn.tables.cells import detect_decimal, flag_blanks, is_number, is_text, parse_number
from fcmlearn.tables.files import Source


def build_cells(source: Source, as_typed: bool = False) -> tuple[pd.DataFrame, list[int]]:
    """Return the cells below the header, by row number and name, and the empty rows among them.

    A column is strings or, unless `as_typed`, numbers if all its cells are plain numbers.
    This also sets `source.names` and `source.decimal`.
    """
    if isinstance(text := source.content, np.ndarray):
        source.names = [""] * text.shape[1]
        return pd.DataFrame(text, range(1, len(text) + 1), _name_columns(source.names)), []
    padded = [row + [""] * (text.width - len(row)) for row in text.head.values()]
    head = pd.DataFrame(padded, list(text.head), dtype=object)
    names, start = _find_header(text.head, head, source)
    if titles := [number for number in text.head if number < start - any(names)]:
        source.notes.append(f"skipped as titles: row {format_items(titles)}")
    source.decimal = source.decimal or detect_decimal(head.loc[start:].to_numpy(), source.sep)
    cells = text.parse_rows(start, source.decimal[0], as_typed)
    is_filled = ~cells.apply(flag_blanks)
    is_filled = is_filled[(cells[0] != "#") | is_filled.iloc[:, 1:].any(axis=1)]  # no comments
    if (is_too_long := is_filled.iloc[:, len(names) :].any(axis=1)).any():
        remedy = "Look for a stray separator, a decimal comma or a second table, or pass header=."
        raise InputError(f"Row {is_too_long.idxmax()} has more cells than expected. {remedy}")
    while not names[-1] and not is_filled[len(names) - 1].any():  # after a trailing separator
        names = names[:-1]
    source.names, is_empty = names, ~is_filled.any(axis=1)
    cells = cells.loc[is_empty.loc[: is_empty[::-1].idxmin()].index, : len(names) - 1]
    is_empty &= is_filled.any().sum() > 1  # in a table of one column, it is a missing value
    return cells.set_axis(_name_columns(names), axis=1), list(cells.index[is_empty[cells.index]])


def _name_columns(names: list[str]) -> list[str]:
    return deduplicate_names([" ".join(x.split()) or f"column {j}" for j, x in enumerate(names, 1)])


def _find_header(rows: dict, head: pd.DataFrame, source: Source) -> tuple[list[str], int]:
    """Return the header's cells (empty strings if there is none) and the first data row."""
    widths = [len(row) for row in rows.values() if any(map(is_number, row))]
    if not widths:
        raise InputError("The file is empty or has no numbers between plain commas, ; | or spaces.")
    width, has_spaces = mode(reversed(widths)), source.sep == " "
    grid = head.loc[:, : width - 1]
    X = grid.map(lambda cell: parse_number(cell, ".,")[0])
    has_number, has_text = grid.map(is_number), grid.map(is_text)
    # A few numbers in titles or notes do not make a column numeric.
    is_numeric = has_number.sum() > has_number.sum().max() / 2
    number_counts = (has_number & is_numeric).sum(axis=1)
    first_full = number_counts.idxmax()

    # R and a printed DataFrame give no name to the first column, which labels the rows.
    has_index = not is_numeric[0] or (X.loc[first_full:, 0].diff().dropna() >= 1).all()
    if has_index and mode(grid.loc[first_full:, width - 1] != ""):  # not a trailing separator
        rows = {n: ["", *row] if 1 < len(row) == width - 1 else row for n, row in rows.items()}

    # A title has one cell or, with spaces, another number of words than the table has columns.
    is_title_like = [len(x) != width if has_spaces else not any(x[1:]) for x in rows.values()]
    is_textual = has_text.any(axis=1) & (number_counts == 0)
    is_title, has_names = is_textual & np.array(is_title_like), (has_text & is_numeric).any(axis=1)
    is_header = is_textual & has_names & (~is_title | all(is_title_like)) & (X.index < first_full)
    if (header := source.header) is None and (candidates := list(grid.index[is_header])):
        # Prefer the fullest row, then one below an empty row, then the first, as units may follow.
        # With one column or with spaces, any title can pass for a header, so there prefer the last.
        ordered = candidates[::-1] if has_spaces or width == 1 else candidates
        header = max(ordered, key=lambda n: (has_text.loc[n].sum(), n > 1 and n - 1 not in rows))
        if (number_counts.loc[:header] > 1).sum() > 1:
            remedy = f"Pass header={header} to skip them, or their own header row to read them."
            raise InputError(f"The rows above row {header} may be another table. {remedy}")
    if header is not None and header is not False:
        if header not in rows or header >= max(rows):
            raise InputError(f"header={header} is not a row above the data. Rows count from 1.")
        return list(rows[header]), header + 1

    start = is_title.idxmin()
    if header is None and (has_names[start] or is_axis(X.loc[start:].to_numpy(), 4)):
        question = f"Row {start}, {list(rows[start])[:15]}, may be column names or data."
        raise InputError(f"{question} Pass header={start} for names, or header=False for data.")
    if header is None:
        source.notes.append(f"no header found; if there is one, pass header={start}")
    return [""] * width, start


def is_axis(X: Array, min_width: int = 6) -> bool:
    """Whether the first row of X has a pattern of years, times or wavelengths that few rows share.

    A short row often rises by chance, so below `min_width` columns that alone is no pattern.
    """
    X = X[:1000, np.isfinite(X[0])]
    X = X[np.isfinite(X).all(axis=1)]
    if min(X.shape) < 2:
        return False
    steps, is_integer = np.diff(X), (X % 1 == 0).all(axis=1)
    is_rising = (steps >= 0).all(axis=1) & steps.any(axis=1) & ((X.shape[1] > 2) | (X[:, 0] == 0))
    patterns = [is_integer & (abs(X - 2000) <= 100).all(axis=1) & steps.all(axis=1)]
    if is_rising[0]:
        is_even, is_above = np.ptp(steps, axis=1) == 0, X[:, 0] > X[1:].max()
        patterns += [is_integer, is_even, is_above, is_rising & (X.shape[1] >= min_width)]
    return any(pattern[0] and pattern[1:].mean() < 1 / 5 for pattern in patterns)


def deduplicate_names(names: list[str]) -> list[str]:
    """Append a count to each repeated name: a, a (2), a (3)."""
    counts: dict[str, int] = {}
    for name in names:
        unique_name = name
        while unique_name in counts:
            counts[name] += 1
            unique_name = f"{name} ({counts[name]})"
        counts[unique_name] = 1
    return list(counts)
