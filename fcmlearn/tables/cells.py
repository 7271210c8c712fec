"""Classify and parse cells: numbers in either decimal convention, missing values and text."""

import functools
import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from fcmlearn.errors import InputError

MAX_BYTES, MAX_CELLS, MAX_COLUMNS = 500_000_000, 100_000_000, 30_000
# In upper case. pandas matches exactly, so the usual spellings of NaN are listed too.
MISSING = {*"?-–—.", "", "--", "NA", "N/A", "N.A.", "#N/A", "NAN", "NaN", "nan", "NULL", "NONE"}
CURRENCY = "[A-Z]{0,2}[$¢-¥֏؋৳฿៛₠-⃀]"
# After an integer, any other suffix may be part of a label, as in 3B or 2nd.
KNOWN_UNIT = re.compile(
    f"|{CURRENCY}|[%元岁℃°]|°[CF]|[kcmµμn]?m[²³]?|[kmµμ]?g|lbs?|m?[lLs]|min|h|km/h|m/s|kWh?|kcal"
)
PREFIX = rf"{CURRENCY}|[A-Z]{{3}}(?= )|Rs\.?|"
SUFFIX = rf"(?:[^\W\d_]|{CURRENCY}|[%‰°℃/]){{0,8}}"
# The groups: sign, prefix, integer part, fraction, trailing minus, exponent, suffix.
NUMBER_PATTERNS = {
    decimal: re.compile(
        rf"([-+]?)({PREFIX}) ?"
        rf"([-+]?(?=[{decimal}]?\d)(?:[1-9]\d{{0,2}}{lakhs}(?:[{thousands}'’\s]\d{{3}})+|\d*))"
        rf"(?:[{decimal}](\d*)(-?))?([eE][-+]?\d+|)[^\S\t]?({SUFFIX})"
    )
    for decimal, thousands, lakhs in [(".", ",", r"(?:,\d\d)*"), (",", ".", ""), (".,", "", "")]
}
TO_ASCII = str.maketrans("．＋－−–％￥", ".+---%¥")
NUMERAL = r" *(?!0\d|\d{16})-?[\d.,]+(?:[eE][-+]?\d+)?"  # not 007, +44, $5 or 18 digits
FORMULA = re.compile(r"'*([=@\t\r]|[-+](?![-\d\s().,/]*$))")  # not -1.5, nor a phone number


def check_size(byte_count: int = 0, cell_count: int = 0, column_count: int = 0) -> None:
    if byte_count > MAX_BYTES or cell_count > MAX_CELLS or column_count > MAX_COLUMNS:
        limits = f"{MAX_BYTES // 10**6} MB unzipped, {MAX_CELLS:,} cells, {MAX_COLUMNS:,} columns"
        raise InputError(f"The table exceeds a limit ({limits}). Split it, or use pandas or Dask")


@functools.lru_cache(2**16)  # cells repeat, and layout detection tests each many times
def parse_number(cell: str, decimal: str) -> tuple[float, str]:
    """Return the cell's value, or NaN, and its unit or currency."""
    match = NUMBER_PATTERNS[decimal].fullmatch(cell.translate(TO_ASCII).strip())
    if not match:
        return np.nan, ""
    sign, prefix, integer, fraction, trailing_minus, exponent, suffix = match.groups("")
    value = float("0" + re.sub(r"\D", "", integer) + f".{fraction}{exponent}")
    return -value if "-" in sign + integer + trailing_minus else value, prefix + suffix


def is_number(cell: str, marks: str = ".,") -> bool:
    """Whether the cell is a number with one of these decimal marks, and not a label such as 3B."""
    parsed = (parse_number(cell, mark) for mark in marks)
    return any(abs(x) < np.inf and (KNOWN_UNIT.fullmatch(unit) or x % 1) for x, unit in parsed)


def is_missing(cell: str) -> bool:
    return cell.strip().upper() in MISSING


def is_text(cell: Any) -> bool:
    return isinstance(cell, str) and not is_missing(cell) and not is_number(cell)


def is_formula(cell: str) -> bool:
    """Whether a spreadsheet would evaluate the cell once its leading apostrophes are removed."""
    return bool(FORMULA.match(cell)) and not is_number(cell.lstrip("'"))


def escape_formula(cell: Any) -> Any:
    """Prefix an apostrophe to text that a spreadsheet would evaluate on opening a CSV file."""
    return f"'{cell}" if isinstance(cell, str) and is_formula(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and is_formula(cell) else cell


def flag_blanks(column: pd.Series) -> pd.Series:
    """Flag the empty cells of a column, which holds either strings or numbers."""
    if column.dtype != object:
        return column.isna()
    return pd.Series([not cell.strip() for cell in column.tolist()], column.index, bool)


def detect_decimal(sample: np.ndarray, sep: str | None) -> str:
    """Return the decimal mark that most cells need. A cell such as 1,234 is valid with both."""
    cells = [cell for cell in sample.flat if "." in cell or "," in cell]
    point_lead = sum(is_number(cell, ".") - is_number(cell, ",") for cell in cells)
    decimal, thousands = ",." if point_lead < 0 or (point_lead == 0 and sep == ";") else ".,"
    is_grouping_certain = decimal == "." or re.search(r"\.\d{3}[.,]", " ".join(cells))
    for column in sample.T:
        grouped = [c for c in column if thousands in c and is_number(c, ".") and is_number(c, ",")]
        # Beside decimal commas, a whole column like 48.100 may have been pasted from elsewhere.
        is_pasted = len(grouped) == sum(map(is_number, column)) and not is_grouping_certain
        if grouped and (point_lead == 0 or is_pasted):
            small, large = (parse_number(grouped[0], mark)[0] for mark in (".,", decimal))
            remedy = f"Pass decimal='.,' for the first, or decimal={decimal!r} for the second."
            raise InputError(f"{grouped[0]!r} may be {small:g} or {large:g}. {remedy}")
    return decimal


def is_text_column(column: pd.Series, decimal: str) -> bool:
    """Whether a sample of the column is mostly text, by count and by distinct values."""
    if column.dtype != object:
        return column.count() == 0
    filled = column[column.to_numpy() != ""]
    step = len(filled) // 1000 | 1  # odd, so that alternating rows are both sampled
    counts = Counter(cell for cell in filled.iloc[::step] if not is_missing(cell))
    units = {parse_number(cell, decimal)[1] for cell in counts}
    if len(units) == 1 and units != {""}:
        return False
    # A cell such as <0.1 or 12* is an invalid number, to be reported, and not a label.
    numeric = [count for cell, count in counts.items() if is_number(cell.strip("<>≤≥~()*+- "))]
    is_mostly_text = sum(numeric) < counts.total() / 2 and len(numeric) <= len(counts) / 2
    return is_mostly_text or not any(map(is_number, counts))


def parse_column(column: pd.Series, decimal: str) -> pd.Series:
    """Return a column as floats, with NaN for every cell that is not a finite number."""
    if column.dtype != object:
        return pd.Series(np.where(np.isinf(column.values), np.nan, column), column.index, float)
    plain = column if decimal == "." else column.str.translate(str.maketrans(".,", ",."))
    numbers = pd.to_numeric(plain, errors="coerce")  # much faster than parse_number
    if all(map(is_missing, column[numbers.isna()])):
        return numbers.astype(float).where(np.isfinite)
    parsed = pd.DataFrame([parse_number(cell, decimal) for cell in column], column.index)
    # 12% beside 0.12, or 5 kg beside 5 g, is not one scale: only the commonest unit is valid.
    commonest_unit = parsed.dropna()[1].mode()[:1]
    return parsed[0].where(parsed[1].isin(commonest_unit)).where(np.isfinite)
