"""A table that was read, and how results are saved beside its rows."""

import os
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import pandas as pd

from fcmlearn.atomic import protect_other_data, protect_source, replace_atomically
from fcmlearn.checks import format_items
from fcmlearn.datasets import Dataset
from fcmlearn.tables.cells import NUMERAL, escape_formula, is_missing, parse_column
from fcmlearn.tables.files import Source
from fcmlearn.tables.layout import build_cells, deduplicate_names

NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")


@dataclass(frozen=True, eq=False, repr=False)
class Table(Dataset):
    """A `Dataset` that `read_table` made from a file, with the file's other rows and columns.

    Attributes
    ----------
    labels : ndarray of shape (n,), or None
        The first text column whose values repeat, or else the first text column.
    path : Path
        The file that was read.
    used : ndarray of bool
        For each row of `frame`, whether it is a row of X.
    set_aside : dict
        For each column that is not a feature, the reason.
    """

    labels: np.ndarray | None = field()  # without the default that Dataset gives it
    path: Path
    used: np.ndarray
    set_aside: dict[str, str]
    _source: Source

    def __repr__(self) -> str:
        lines = [super().__repr__()]
        if reasons := [f"{name} ({reason})" for name, reason in self.set_aside.items()]:
            lines.append(f"set aside: {format_items(reasons, 15)}")
        return "\n  ".join(lines + self._source.notes)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Every row and column of the table, as a DataFrame whose index counts from 0.

        Features are numbers. So is another column if nothing is lost: 02130 and 1.10 stay text.
        """
        return self._cells.apply(self._convert_column).reset_index(drop=True)

    def results(self, result: Any) -> pd.DataFrame:
        """Return `frame` with each row's cluster and memberships.

        Parameters
        ----------
        result : Result
            A fit of this table.

        Returns
        -------
        pandas.DataFrame
            The table's columns, then ``cluster``, ``membership_0``, ``membership_1`` and so on.
            Rows that are not in X keep their position, with missing values in these columns.

        Raises
        ------
        ValueError
            If `result` has another number of points than the table.

        Examples
        --------
        >>> import fcmlearn as fl
        >>> table = fl.read_table(fl.datasets.path("faithful.csv"))
        >>> table.results(fl.fcm(table, 2)).columns[2:].tolist()
        ['cluster', 'membership_0', 'membership_1']
        """
        return self.frame.join(self._tabulate_result(result))

    def save(self, result: Any, path: str | os.PathLike[str]) -> None:
        """Write the table's cells, with each row's cluster and memberships, to a new file.

        The file keeps every value from the header down, and in xlsx the number formats. It does
        not keep titles, comments, formulas, links, notes, fills or other sheets.

        Parameters
        ----------
        result : Result
            A fit of this table.
        path : str or path-like
            A name that ends in .csv, .tsv or .xlsx.

        Raises
        ------
        ValueError
            If `path` is the file that was read, or another existing file that is not a saved table.

        Examples
        --------
        >>> import fcmlearn as fl
        >>> table = fl.read_table(fl.datasets.path("faithful.csv"))
        >>> table.save(fl.fcm(table, 2), "memberships.csv")
        """
        file, source, cells = Path(path).expanduser(), self._source, self._cells
        protect_source(file, self.path)
        names = source.names if any(source.names) else list(cells)
        if file.suffix.lower() == ".xlsx" and source.sheet_cells is not None:
            stored = source.sheet_cells.iloc[:, : len(names)]
            names = stored.loc[cells.index[0] - 2] if any(source.names) else names
            cells = stored.loc[cells.index - 1]
        elif file.suffix.lower() == ".xlsx":
            is_bare = cells.apply(lambda column: column.astype(str).str.fullmatch(NUMERAL))
            numbers = cells.apply(self._convert_column)
            cells = cells.mask(is_bare & numbers.notna(), numbers.astype(object))
        cells = cells.set_axis(names, axis=1).reset_index(drop=True)
        save(pd.concat([cells, self._tabulate_result(result)], axis=1), file, source.decimal[0])

    @cached_property
    def _cells(self) -> pd.DataFrame:
        """The cells as typed. They are parsed only on demand, since strings take much memory."""
        return build_cells(replace(self._source, notes=[]), as_typed=True)[0]

    def _tabulate_result(self, result: Any) -> pd.DataFrame:
        U = np.asarray(result.memberships)
        if len(U) != len(self):
            raise ValueError(f"The result is for {len(U)} points, not this table's {len(self)}.")
        frame = pd.DataFrame(U, index=np.flatnonzero(self.used)).add_prefix("membership_")
        frame.insert(0, "cluster", pd.array(np.asarray(result.labels), dtype="Int64"))
        frame.columns = deduplicate_names([*self._cells, *frame])[self._cells.shape[1] :]
        return frame.reindex(range(len(self.used)))

    def _convert_column(self, cells: pd.Series) -> pd.Series:
        """Return a feature as numbers, and another column too if they print as it was typed."""
        decimal = self._source.decimal
        lossless = re.compile(rf" *(?!\d{{16}})-?(0|[1-9]\d*)([{decimal}](0|\d*[1-9]))?")
        is_lossless = all(lossless.fullmatch(cell) or is_missing(cell) for cell in map(str, cells))
        if cells.name not in self.feature_names and not is_lossless:
            return cells.mask(cells == "")
        numbers = parse_column(cells, decimal)
        is_integer = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
        return numbers.astype("int64") if is_integer else numbers


def save(frame: pd.DataFrame, path: str | os.PathLike[str], decimal: str = ".") -> None:
    """Write a DataFrame, without its index, so that no spreadsheet evaluates its text.

    In CSV and TSV, text that would be a formula gets a leading apostrophe, which `read_table`
    removes. If writing fails, an earlier file at `path` stays as it was.

    Parameters
    ----------
    frame : pandas.DataFrame
        The cells to write.
    path : str or path-like
        A name that ends in .csv, .tsv or .xlsx.
    decimal : {".", ","}, default "."
        The decimal mark. With ",", a CSV file is separated by semicolons.

    Raises
    ------
    ValueError
        If `path` exists and is neither a table of memberships nor one with the same columns, or
        if `frame` exceeds the limits of xlsx.

    Examples
    --------
    >>> import pandas as pd
    >>> from fcmlearn.tables import save
    >>> save(pd.DataFrame({"test": ["-ve", "+ve"], "level": [0.5, 7.5]}), "levels.xlsx")
    """
    file = Path(path).expanduser()
    separators = {".csv": ";" if decimal == "," else ",", ".tsv": "\t", ".xlsx": ""}
    sep = separators.get(file.suffix.lower())
    if sep is None:
        raise ValueError(f"Cannot save {file.name!r}. End the name in .csv, .tsv or .xlsx.")
    protect_other_data(file, lambda: _is_earlier_output(file, sep, frame))
    with replace_atomically(file) as temporary:
        if not sep:
            return build_workbook([frame.columns, *frame.astype(object).to_numpy()]).save(temporary)
        escaped = frame.apply(lambda c: c.map(escape_formula) if c.dtype.kind == "O" else c)
        options = {"sep": sep, "decimal": decimal, "lineterminator": "\r\n", "index": False}
        # Excel needs the byte-order mark.
        escaped.rename(columns=escape_formula).to_csv(temporary, encoding="utf-8-sig", **options)


def _is_earlier_output(file: Path, sep: str, frame: pd.DataFrame) -> bool:
    """Whether the file is one sheet that ends with memberships, or has the columns of `frame`."""
    sheets = {0: pd.read_csv(file, sep=sep, nrows=0)} if sep else pd.read_excel(file, None, nrows=0)
    (earlier,) = sheets.values()
    # A column after the memberships holds the user's own additions.
    return str(earlier.columns[-1]).startswith("membership_") or list(earlier) == list(frame)


def build_workbook(rows: list) -> openpyxl.Workbook:
    """Return one sheet in which text stays text. A cell may be a (value, number format) pair."""
    book = openpyxl.Workbook()
    for i, row in enumerate(rows, start=1):
        for j, item in enumerate(row, start=1):
            value, number_format = item if isinstance(item, tuple) else (item, None)
            if i > 2**20 or j > 2**14 or len(str(value)) >= 2**15:
                raise ValueError("Too many rows, columns or characters in a cell. Save as .csv.")
            if isinstance(value, str):
                value = NOT_XML.sub(lambda control: f"_x{ord(control[0]):04X}_", value) or None
            cell = book.active.cell(i, j, None if pd.isna(value) else value)
            if cell.data_type in ("f", "e"):  # openpyxl took text for a formula or an error
                cell.data_type = "s"
            cell.number_format = number_format or cell.number_format
    return book
