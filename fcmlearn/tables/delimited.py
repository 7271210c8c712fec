"""Decode delimited text, detect its separator, and split it into cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from statistics import mode

import chardet
import pandas as pd

from fcmlearn.errors import InputError
from fcmlearn.tables.cells import MISSING, NUMERAL, check_size, is_number, is_text, unescape_formula

# With more candidates, a few accented letters among numbers are often misdetected.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030"]
# Not #12, #N/A, "# of pets" or a row with a numeric cell, such as `# 7 blue,1.6`. Group 1 matches
# quoted cells, so that the lines inside them are skipped.
NUMERIC_CELL = r'[,;\t|] *"?-?[\d.,]*\d"? *(?:[,;\t|\r]|$)'
COMMENT = re.compile(
    rf'(?m)("[^"]*")|^#+( (?!of |.*{NUMERIC_CELL}).*|(?![A-Z/]{{3}})[^\d,;\t|\n]*)$'
)
COMMA_NUMBERS = re.compile(r" *-?\d+(,\d+)?( +-?\d+(,\d+)?)* *")  # 1,5 or 1,5 2 3,25
NO_SEPARATOR = "\x1f"  # for a file of one column


def decode_text(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text without a byte-order mark, and its encoding, which by default is detected."""
    detected = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
    encoding = encoding or detected["encoding"] or "latin-1"
    return content.decode(encoding).lstrip("\ufeff"), encoding


class DelimitedText:
    """A table as text, with its separator, its width, and its first non-empty rows by number."""

    def __init__(self, text: str, sep: str | None) -> None:
        # A comment becomes the cell #, so that row numbers are unchanged.
        self.text = COMMENT.sub(lambda match: match[1] or "#", text) if "#" in text else text
        lines = [line[:2000] for line in self.text[:2_000_000].splitlines() if line.strip("#\t ")]
        self.sep = sep or _detect_separator(lines[:100])
        lengths = list(map(len, _split_rows(self.text + "\n\n", self.sep)))
        if lengths[-1]:
            raise InputError(f"A quotation mark in row {len(lengths)} is never closed. Remove it.")
        self.width = max(lengths) or 1
        check_size(cell_count=len(lengths) * self.width, column_count=self.width)
        if not sep and '"' in text:
            _reject_joined_rows(self.text, self.sep)

        rows = enumerate(_split_rows(self.text, self.sep), start=1)
        non_empty = ((n, row) for n, row in rows if "".join(row).strip() not in ("", "#"))
        sample = islice(non_empty, min(1000, 20 + 30_000 // self.width))
        self.head = {n: list(map(unescape_formula, row)) for n, row in sample}
        if comments := re.match(r"(?:#+ ?(.*)\n)+", text):  # numpy.savetxt's header is the last
            names, n = next(_split_rows(comments[1] + "\n", self.sep)), comments[0].count("\n")
            row = self.head.get(n + 1, [""])
            if len(names) == len(row) and is_number(row[0]) and all(map(is_text, names)):
                self.head = {n: names} | self.head

    def parse_rows(self, start: int, decimal: str, as_typed: bool) -> pd.DataFrame:
        """Return the rows from number `start`. Each column holds either strings or numbers.

        Numbers take a fraction of the memory, so a column of plain ones is numeric unless
        `as_typed`.
        """
        sample = (pair for n, row in self.head.items() if n >= start for pair in enumerate(row))
        text_columns = {j for j, x in sample if x not in MISSING and not re.fullmatch(NUMERAL, x)}
        dtypes = dict.fromkeys(range(self.width) if as_typed else text_columns, object)
        # The last column keeps a marker such as NA, which tells its row from an empty or short one.
        markers = dict.fromkeys(range(self.width - 1) - dtypes.keys(), MISSING)
        file, options = _open_text(self.text, self.sep)
        list(islice(csv.reader(file, **options), start - 1))  # skiprows miscounts at a lone \r
        options |= {"names": range(self.width), "skip_blank_lines": False, "low_memory": False}
        options |= {"keep_default_na": False, "na_values": {self.width - 1: [""]} | markers}
        cells = pd.read_csv(file, dtype=dtypes, decimal=decimal, **options)
        for j in cells.select_dtypes(exclude="number"):
            strings = map(str, cells[j].fillna("").tolist())
            cells[j] = pd.Series(map(unescape_formula, strings), dtype=object)
        return cells.set_axis(cells.index + start)


def _open_text(text: str, sep: str) -> tuple[io.TextIOWrapper, dict]:
    """Return a file and its dialect, where the separator " " means any run of spaces and tabs."""
    if sep == " ":
        text = re.sub(r"(?m)^ | (?=\r?$)", "", re.sub(r"[ \t]+", " ", text))
    file = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO is larger
    return file, {"delimiter": sep, "skipinitialspace": f'{sep} "' in text}


def _split_rows(text: str, sep: str) -> Iterator[list[str]]:
    file, dialect = _open_text(text, sep)
    try:
        yield from csv.reader(file, **dialect)
    except csv.Error as error:
        raise InputError("This is not a table, or a quotation mark is never closed.") from error


def _reject_joined_rows(text: str, sep: str) -> None:
    """Raise if a quoted cell seems to enclose rows, as a pair of ditto marks would."""
    data_row = re.compile(rf"\n.*[{sep}]-?\d|[{sep}]-?\d.*\n")
    for number, row in enumerate(_split_rows(text, sep), start=1):
        if any(map(data_row.search, row)):
            remedy = f"Remove it or, if that is intended, pass sep={sep!r}."
            raise InputError(f"A quotation mark in row {number} joins several lines. {remedy}")


def _score_separator(lines: list[str], sep: str) -> tuple:
    """Return the evidence for `sep`, strongest first, or none unless most lines have a number."""
    rows = list(_split_rows("\n".join(lines), sep))
    data = [row for row in rows if any(map(is_number, row)) and (row[1:] or sep == NO_SEPARATOR)]
    if len(data) <= sum(bool(re.search(r"\d", line)) for line in lines) / 2:
        return ()
    width, text_count = mode(map(len, reversed(data))), sum(map(is_text, data[-1]))
    above = rows[: next(rows.index(row) for row in data if len(row) == width)] or [[]]
    # A comma in the header shows that those in the numbers are separators.
    fits_header = len(above[-1]) == width and (sep in "\t;|," or "," not in "".join(above[-1]))
    # Only numbers between semicolons outweigh a title that seems to fit the decimal commas.
    return sep in ";|" and not text_count, fits_header, max(map(len, data)) == width, -text_count


def _detect_separator(lines: list[str]) -> str:
    """Return the separator with the best score, or raise if commas may be decimal marks."""
    sep = max("\t;|, " + NO_SEPARATOR, key=lambda sep: _score_separator(lines, sep))
    body = list(dropwhile(lambda line: not COMMA_NUMBERS.fullmatch(line), lines))
    header = "".join(lines[: -len(body)][-1:])
    example = next((line.strip() for line in body if "," in line), "")
    is_decided = "," in header or (sep == " " and header)
    if example and not is_decided and all(map(COMMA_NUMBERS.fullmatch, body)):
        remedy = f"Pass sep={' ' if ' ' in example else ';'!r} for the first, or else sep=','."
        raise InputError(f"In {example!r}, commas may be decimal marks or separators. {remedy}")
    return sep
