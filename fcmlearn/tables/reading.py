"""Select a table's features and points, and account for every other row and column."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fcmlearn.checks import format_items, validate_choice
from fcmlearn.errors import InputError
from fcmlearn.tables import ambiguities
from fcmlearn.tables.cells import flag_blanks, is_missing, is_text_column, parse_column
from fcmlearn.tables.files import Source
from fcmlearn.tables.layout import build_cells
from fcmlearn.tables.table import Table

NOTES = "notes beside the table"


def read_table(
    path: str | os.PathLike[str],
    columns: Iterable[str | int] | None = None,
    missing: str = "error",
    *,
    leave_out: Iterable[str | int] = (),
    skip_rows: Iterable[int] = (),
    include: Iterable[str | int] = (),
    na_values: Any = None,
    header: int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read the numbers in a CSV, TSV, whitespace-separated, xlsx, MATLAB or ARFF file.

    Rows are numbered as in a spreadsheet: from 1, including titles and the header.

    Parameters
    ----------
    path : str or path-like
        The file to read.
    columns : list of str or int, optional
        The features, by name or by position from 0. The default is every column of measurements.
    missing : {"error", "drop", "keep"}, default "error"
        For a missing or invalid number: raise an error that names its row and column, drop its
        row, or put NaN in X (for `fcmlearn.variants.incomplete`). "keep" still drops a row that
        has no number at all.
    leave_out : list of str or int, optional
        Columns that are not features. Their missing values are ignored.
    skip_rows : list of int, optional
        The numbers of rows that are not points.
    include : list of str or int, optional
        Column names and row numbers to cluster as they are, with no question.
    na_values : list of float, or dict of lists by column name, optional
        Codes for a missing value, such as -999. `missing` decides what happens to their rows.
    header : int or False, optional
        The number of the row that holds the column names, or False if there is none.
    sep : str, optional
        The separator: one ASCII character, where " " means any run of spaces and tabs.
    decimal : {".", ",", ".,"}, optional
        The decimal mark. The other mark then groups thousands; with ".,", both are decimal marks.
    encoding : str, optional
        Any Python codec, such as "big5".
    sheet : str, optional
        The name of a worksheet, or of a MATLAB variable. The default is the active sheet (if it
        has no numbers, the first that does), or the only matrix.

    Returns
    -------
    Table
        A `Dataset` that also holds the file's other cells. Print it to see what was set aside.

    Raises
    ------
    ValueError
        If the file is unreadable, too large or ambiguous. The message names the row or column,
        and gives the arguments to pass.

    Examples
    --------
    >>> import fcmlearn as fl
    >>> table = fl.read_table(fl.datasets.path("penguins.csv"), leave_out=["year"], missing="drop")
    >>> table.X.shape, table.set_aside["year"]
    ((342, 4), 'left out')
    """
    validate_choice(missing, "missing", ["error", "drop", "keep"])
    validate_choice(decimal or ".", "decimal", [".", ",", ".,"])
    if sep is not None and not (len(sep) == 1 and sep.isascii()):
        raise InputError(f'sep must be one ASCII character, like ";", "\\t" or " ", not {sep!r}.')
    file, source = Path(path).expanduser().resolve(), Source(sep, decimal or "", header)
    source.read_file(file, encoding, sheet)
    cells, empty_rows = build_cells(source)

    leave_out, skip_rows = _find_columns(leave_out, cells), _as_list(skip_rows)
    if not pd.Index(skip_rows).isin(cells.index).all():
        raise InputError(f"skip_rows must be among rows {cells.index[0]} to {cells.index[-1]}.")
    include = [_find_columns(x, cells)[0] if isinstance(x, str) else x for x in _as_list(include)]
    chosen = None if columns is None else _find_columns(columns, cells)
    rows = cells.drop([*empty_rows, *skip_rows])
    X, set_aside, questions = _select_features(rows, source, chosen, leave_out, include)

    if not isinstance(na_values, dict):
        na_values = {} if na_values is None else dict.fromkeys(X, na_values)
    codes = {_find_columns([key], cells)[0]: _as_list(na_values[key]) for key in na_values}
    X = X.replace({name: pd.to_numeric(codes[name], errors="coerce") for name in codes}, np.nan)
    candidates = X.drop(include, errors="ignore").dropna(how="all")
    without_notes = rows[[name for name in rows if set_aside.get(name) != NOTES]]
    summary_rows, row_questions = ambiguities.classify_rows(without_notes, candidates)
    second_table = ambiguities.find_second_table(rows, X.drop(include, errors="ignore"), empty_rows)
    questions = second_table or row_questions | questions  # a second table distorts other checks
    ambiguities.raise_questions(questions, skip_rows + leave_out, include)
    ambiguities.check_missing_codes(candidates.drop(summary_rows), codes, include)
    skipped = {"totals or means": summary_rows, "asked": skip_rows}
    source.notes += [f"skipped as {key}: row {format_items(x)}" for key, x in skipped.items() if x]
    X = _handle_missing(X.drop(summary_rows), cells, missing, source.notes)

    texts = [cells.loc[X.index, name] for name in set_aside if set_aside[name] == "text"]
    classes = [text for text in texts if 1 < text.nunique() <= len(text) / 2] or texts
    labels = classes[0].astype(str).str.strip().to_numpy() if classes else None
    points, used = np.array(X, order="C"), cells.index.isin(X.index)
    return Table(file.name, points, list(X), labels, file, used, set_aside, source)


def _as_list(items: Any) -> list:
    """Return a scalar or an iterable as a list, with NumPy's scalars as Python's."""
    items = [items] if np.isscalar(items) else items
    return [item.item() if isinstance(item, np.generic) else item for item in items]


def _find_columns(columns: Any, cells: pd.DataFrame) -> list[str]:
    """Return the names of columns that are given by position, or by name in any letter case."""
    names = list(cells)
    lookup = {name.casefold(): name for name in names} | {name: name for name in names}
    lookup |= dict(enumerate(names)) | dict(enumerate(names, start=-len(names)))
    found = []
    for column in _as_list(columns):
        if not (name := lookup.get(column) or lookup.get(" ".join(str(column).split()).casefold())):
            raise InputError(f"There is no column {column!r}. There are {format_items(names, 30)}.")
        found.append(name)
    return list(dict.fromkeys(found))


def _select_features(
    rows: pd.DataFrame, source: Source, chosen: list[str] | None, leave_out: list, include: list
) -> tuple[pd.DataFrame, dict[str, str], dict[str, list]]:
    """Return the features, the reason why each other column is set aside, and any questions."""
    features, set_aside, questions = {}, {}, {}
    titles = source.names if any(source.names) else list(rows)
    for title, (name, column) in zip(titles, rows.items(), strict=True):
        if name in leave_out:
            set_aside[name] = "left out"
        elif name in (include if chosen is None else chosen):
            features[name] = parse_column(column, source.decimal)
        elif features and not title and flag_blanks(column).mean() > 0.5:
            set_aside[name] = NOTES
        elif name in source.nominal_columns or is_text_column(column, source.decimal):
            set_aside[name] = "empty" if flag_blanks(column).all() else "text"
        elif chosen is not None:
            set_aside[name] = "not chosen"
        else:
            values = parse_column(column, source.decimal)
            content, is_certain = ambiguities.classify_column(title.strip(), column, values)
            if is_certain:
                set_aside[name] = content
                continue
            features[name] = values
            if content and len(titles) > 1:
                questions[f"Column {name!r} may hold {content}."] = [name]
            elif NOTES in set_aside.values():
                questions[f"Column {name!r} may belong to a second table."] = [name]
    if not features:
        raise InputError(f"No column holds measurements: {set_aside}. Pass columns= at least one.")
    X = pd.DataFrame({name: features[name] for name in chosen or features if name in features})
    if source.sep == " ":  # there is no telling which cell a short row lacks
        X = X.mask(flag_blanks(rows.iloc[:, -1]), axis=0)
    return X, set_aside, questions


def _handle_missing(X: pd.DataFrame, cells: pd.DataFrame, mode: str, notes: list) -> pd.DataFrame:
    """Drop or keep the rows that lack a number, or raise an error that names them."""
    is_nan = X.isna()
    if not (rows := X.index[is_nan.any(axis=1)].tolist()):
        return X
    count, is_empty = f"{len(rows)} of {len(X)} rows", is_nan.all(axis=1)
    note = f"{count} for a missing or mistyped number: {format_items(rows)}"
    if mode == "drop" and len(rows) < len(X):
        notes.append(f"dropped {note}")
        return X.drop(rows)
    if mode == "keep" and X.count().all():
        notes.append(f"kept NaN in {note}; dropped {is_empty.sum()} with no number at all")
        return X[~is_empty]
    lines = [f"A number is missing or mistyped in {count}, most often in {is_nan.sum().idxmax()}:"]
    for row in rows[:10]:
        typed = cells.loc[row, X.columns[is_nan.loc[row]]].map(str).items()
        invalid = [f"{name} is {'missing' if is_missing(x) else repr(x[:40])}" for name, x in typed]
        lines.append(f"  row {row}: {format_items(invalid, 2)}")
    lines.append("A row needs all its cells; a column, one unit and one decimal mark (decimal=).")
    lines.append("Correct the file, or pass missing='drop', missing='keep' or leave_out=.")
    raise InputError("\n".join(lines))
