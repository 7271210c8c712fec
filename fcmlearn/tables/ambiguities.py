"""Recognise rows, columns and values that may not be measurements, and ask about them."""

import re

import pandas as pd

from fcmlearn.checks import format_items
from fcmlearn.errors import create_question
from fcmlearn.tables.cells import is_number, is_text
from fcmlearn.tables.layout import is_axis
from fcmlearn.tables.summaries import find_summaries

PERSON = "student|subject|patient|participant|respondent|person|customer|user"
IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])id$|^id[\W_]|^(unnamed: 0)?$)|[a-z]I[Dd]$|[^信]号$"
    rf"|(?i:^({PERSON}|roll|serial|s[lr]?)[\W_]*(id|no|nr|number)\.?$)"
)
ROW = "index|idx|no|nr|number|row|obs|observation|sample|case|record"
ROW_NUMBER = re.compile(rf"(?i)#|{PERSON}|({ROW})[\W_]*(no|nr|num|number|names?)?\.?")
DATE = re.compile(r"(?i)(^|(?<!to)[\W_])(date|datum|fecha|timestamp)($|[\W_])|日期")
KEY_SUFFIX = re.compile(r"(?i)(number|num|no|nr|code|key)\.?$")
AXIS = re.compile(r"(?i)[xt]|(year|time|age|dose)s?([\W_].*)?")  # which may well count up
NINES = [round(10**k - 10**-j, j) for k in range(2, 10) for j in range(4)]  # 99, 99.9, 99.99, ...
# From about 2000 to 2030: a spreadsheet's day counts, yyyymmdd, and Unix time in s, ms, µs or ns.
DATE_RANGES = [(36_500, 47_500), (19e6, 21e6), *((10**k, 2 * 10**k) for k in (9, 12, 15, 18))]


def classify_column(title: str, cells: pd.Series, values: pd.Series) -> tuple[str, bool]:
    """Return what a column may hold instead of measurements, and whether that is certain.

    It is certain only if the title and the values agree.
    """
    values = values.dropna()
    low, high = values.min(), values.max()
    has_date_values = any(first < low <= high < last for first, last in DATE_RANGES)
    if has_date_values or (DATE.search(title) and low > 10_000):  # not days since a date
        return "dates or timestamps", has_date_values and bool(DATE.search(title))
    if values.empty or (values.to_numpy() % 1).any() or AXIS.fullmatch(title):
        return "", False

    steps, is_unique = values.drop_duplicates().diff(), cells[values.index].is_unique
    # The median, because a few rows may have been deleted.
    is_counter = values.is_monotonic_increasing and steps.median() == steps.min()
    if IDENTIFIER.search(title):
        return "identifiers", is_counter or is_unique
    if ROW_NUMBER.fullmatch(title) and is_unique and values.is_monotonic_increasing:
        return "row numbers", is_counter
    sample = cells[values.index[:1000]].astype(str).str.strip()
    if not any(map(is_number, sample)) or sample.str.match(r"0\d\d").any():
        return "labels or codes", False  # such as 3B or 007
    # Measurements have ties, as birthdays do. Where 3 are expected, there is a 5% chance of none.
    expected_ties = len(values) ** 2 / 2 / (high - low + 1)
    is_long = low >= 1e7 and len(f"{low:.0f}") == len(f"{high:.0f}")  # such as phone numbers
    is_key = is_unique and (expected_ties >= 3 or is_long or KEY_SUFFIX.search(title))
    return "identifiers" if is_key or re.fullmatch(PERSON, title.lower()) else "", False


def find_second_table(cells: pd.DataFrame, X: pd.DataFrame, empty_rows: list) -> dict:
    """Ask about a row that resembles a header, if it follows an empty row or repeats a name."""
    repeats = cells.index[cells.iloc[:, 0] == cells.columns[0]]
    for row in X.index[1:].intersection(repeats.union([n + 1 for n in empty_rows]))[:20]:
        has_names = cells.loc[row : row + 2, X.columns].map(is_text).mean(axis=1).max() > 0.5
        if X.loc[row + 1 :].count().any() and (has_names or is_axis(X.loc[row:].to_numpy())):
            return {f"Row {row} may start a second table.": X.loc[row:].index.tolist()}
    return {}


def classify_rows(cells: pd.DataFrame, X: pd.DataFrame) -> tuple[list[int], dict[str, list]]:
    """Return the rows of X that are certainly summaries, and questions about other rows."""
    labels = cells.loc[X.index, cells.dtypes == "O"]
    labels = labels.drop(columns=X.columns[X.notna().all()], errors="ignore")
    certain, suspects = find_summaries(labels, X)
    names = {row: next(filter(is_text, labels.loc[row]), "no label") for row in suspects}
    questions = {f"Row {row} ({names[row]}) may summarise other rows.": [row] for row in suspects}
    if len(X) and (is_axis(X.to_numpy()) or "time" in map(str.lower, labels.iloc[0])):
        questions[f"Row {X.index[0]} may be an axis, such as sampling times."] = list(X.index[:1])
    return certain, questions


def raise_questions(questions: dict[str, list], excluded: list, include: list) -> None:
    """Raise the questions, each about rows or columns, with both answers as arguments to paste.

    The answers repeat what is already `excluded` or in `include`, so they replace those arguments.
    """
    subjects = list(dict.fromkeys(sum(questions.values(), [])))
    answers = []
    for option, item_type in [("skip_rows", int), ("leave_out", str)]:
        items = [item for item in excluded + subjects if isinstance(item, item_type)]
        answers += [f"{option}={items}"] if set(items) & set(subjects) else []
    if questions:
        kept = f"include={include + subjects}"
        raise create_question("\n".join(questions), ", ".join(answers), kept)


def check_missing_codes(X: pd.DataFrame, na_values: dict[str, list], include: list) -> None:
    """Ask about a code such as -999 that is a column's minimum, or 99 that is its maximum.

    One code is asked about at a time, since -999 may be missing in a table where 99 is a mark.
    """
    low, high = X.min(), X.max()
    for code in [-9, *(-code for code in NINES), *NINES]:  # 9 itself is an ordinary rating
        is_extreme = ((low if code < 0 else high) == code) & ~X.columns.isin(include)
        if names := list(X.columns[is_extreme]):
            codes = na_values | {name: [*na_values.get(name, []), code] for name in names}
            question = f"In {format_items(names)}, {code} may stand for a missing value."
            answers = f"na_values={codes}, missing='drop'", f"include={include + names}"
            raise create_question(question, *answers)
