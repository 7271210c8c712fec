import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat

import fcmlearn as fl
from fcmlearn.tables import cells
from fcmlearn.tables.layout import build_cells

CLEAN = "length,mass,kind\n1.5,20,a\n2.25,1300.5,b\n-3,7,a\n4.5,8.25,b\n"
X = [[1.5, 20], [2.25, 1300.5], [-3, 7], [4.5, 8.25]]
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SPACES = CLEAN.replace(",", " ")
PENGUINS = fl.datasets.path("penguins.csv")


FORMS = {
    "clean": CLEAN,
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "old mac lines below a title of two": '"My\ndata"\r\r' + CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": re.sub(r"[^;\n]+", r'"\g<0>"', GERMAN).replace(";", ","),
    "thousands commas": CLEAN.replace("1300.5", '"1,300.5"'),
    "thousands points": GERMAN.replace("1300", "1.300"),
    "thousands spaces": GERMAN.replace("1300", "1\u202f300"),
    "spaces": SPACES,
    "aligned": "".join("{:>9}{:>9}{:>6} \n".format(*r.split()) for r in SPACES.splitlines()),
    "doubled tabs": CLEAN.replace(",", "\t").replace("\t7", "\t\t7"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "empty rows": "\n" + CLEAN.replace("a\n", "a\n\n,,\n  \n"),
    "empty rows and spaces": "\n" + SPACES.replace("a\n", "a\n\n  \n"),
    "trailing commas after labels": "kind,length,mass\n" + re.sub("(.*),(.)", r"\2,\1,", BODY),
    "title": "My data\n" + CLEAN,
    "padded title": "My data,,\n,,\n" + CLEAN,
    "title as wide as the table": "Birds, by me, Monday\n\n" + CLEAN,
    "title with a number": "Year,2024\n" + CLEAN,
    "title above semicolons": "Birds, 2024\n\n" + GERMAN,
    "title above spaces": "Birds of 2024\n" + SPACES,
    "long title above spaces": "All the birds that I saw in May\n" + SPACES,
    "comments": "# one\n# two, three\n" + CLEAN,
    "numpy's header": "# " + SPACES,
    "total": CLEAN + "Total,1335.75,\n",
    "mean and deviation": CLEAN + "Mean,333.9,\nStd. dev.,644.4,\n",
    "total and average": CLEAN + "Total,1335.75,\n\nAverage,333.9,\n",
    "comments everywhere": '# a "b\n#\n' + CLEAN.replace("b\n", "b\n# a, b, c, d, 5 more\n#end\n"),
    "comments among spaces": "# leaf sizes\n# " + SPACES.replace("b\n", "b\n# 3 more\n"),
    "mixed line ends": CLEAN.replace("a\n", "a\r\n"),
    "any unit": re.sub(r"(\d),([ab])", r"\1 oz,\2", CLEAN),
    "any currency": re.sub(r",(\d)", r",₹\1", CLEAN),
    "a currency's code": re.sub(r",(\d)", r",CHF \1", CLEAN),
    "a printed DataFrame": pd.DataFrame(X, columns=["length", "mass"])
    .assign(kind=list("abab"))
    .to_string(),
    "exponent and minus sign": CLEAN.replace("20", "2E+01").replace("-", "−"),
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "units": re.sub(r"(\d),([ab])", r"\1 kg,\2", CLEAN),
    "currency": re.sub(r",(\d)", r",$\1", CLEAN),
    "R's row names": 'length mass kind\n"1" 1.5 20 a\n2 2.25 1300.5 b\n3 -3 7 a\n4 4.5 8.25 b',
    "R's row names after filtering": "length mass kind\n"
    + "".join(f"{n} {row}\n" for n, row in zip("1257", SPACES.splitlines()[1:], strict=True)),
    "pandas' index": f",{HEADER}\n" + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.split())),
}


@pytest.mark.parametrize("form", FORMS)
def test_read_table_file_form(read_text, form):
    table = read_text(FORMS[form])
    assert table.X.tolist() == X
    assert table.feature_names == ["length", "mass"]
    assert table.labels.tolist() == list("abab")


@pytest.mark.parametrize("title", ["", "My data\n\n"])
@pytest.mark.parametrize("sep", ",;\t ")
def test_read_table_no_header(read_text, sep, title):
    table = read_text(title + BODY.replace(",", sep))
    assert table.X.tolist() == X and table.feature_names == ["column 1", "column 2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,-4\n5,6\n", [[1, 2], [3, -4], [5, 6]]),
        ("1950;2001\n1932;1999\n1960;2020\n", [[1950, 2001], [1932, 1999], [1960, 2020]]),
        ("name,a\nAnn,1\nBob,2\nCy,3\nMax,5\n", [[1], [2], [3], [5]]),
        ("a,b\n2.25-,1\n1.5-,3\n12.5,2\n", [[-2.25, 1], [-1.5, 3], [12.5, 2]]),
        ('a,b,note\n1,2,"one, two,\nthree"\n3,5,x\n', [[1, 2], [3, 5]]),
        ("1,2,3\n4,5,6\n7,8,9\n", [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
        ("x,y\n1,2\n", [[1, 2]]),
        ('a,b\n"₹1,23,456",2\n"₹1,00,00,000.5",3\n', [[123456, 2], [10000000.5, 3]]),
        ("Year,,,2024\nn,a,,\n" + "A,1,,\nB,2,,\n" * 3, [[1], [2]] * 3),
        ("My data\nmass\n1.5\n2\n", [[1.5], [2]]),
        ("6,9 6,8 oak\n8,3 6,2 elm\n", [[6.9, 6.8], [8.3, 6.2]]),
        ("Birds, by me\n\n7,88;5;2\n6,39;1;1\n", [[7.88, 5, 2], [6.39, 1, 1]]),
        ("b\tname\n345,9\tash\n553,9\telm\n497\toak\n", [[345.9], [553.9], [497]]),
        ("a,b,tags\n1,2,3;4\n5,3,1;2\n", [[1, 2], [5, 3]]),
        (",score\n0,1.5\n1,2.5\n2,0.5\n", [[1.5], [2.5], [0.5]]),
        ("My data\nelm,4.5\noak,3\n", [[4.5], [3]]),
        ("Plot 1\t2\t3\nPlot 2\t5\t4\n", [[2, 3], [5, 4]]),
        ("# a b\n# 2026, by me\n1.0 2.0\n1.2 2.1\n0.9 1.8\n", [[1, 2], [1.2, 2.1], [0.9, 1.8]]),
        ("1\n2\n3\n4\n5\n6\n", [[1], [2], [3], [4], [5], [6]]),
        ("body mass\n1.5\n2\n", [[1.5], [2]]),
        ("Masses\n\nmass\n1.5\n2\n", [[1.5], [2]]),
        ("name mass\nAnn 1\nBob 2\n", [[1], [2]]),
        ("NA,EU\n1,2\n3,5\n", [[1, 2], [3, 5]]),
        ("a,b\n1.234,5.678\n2.345,6.789\n", [[1.234, 5.678], [2.345, 6.789]]),
        ("a;b\n1,234;5,678\n2,345;6,789\n", [[1.234, 5.678], [2.345, 6.789]]),
        ("a;b\n1.234;1.000,5\n2.345;1,5\n", [[1234, 1000.5], [2345, 1.5]]),
        ("age,b\n<25,1\n25-35,2\n>35,4\n", [[1], [2], [4]]),
        ("a;b\n1.234;0,5\n987;1,5\n", [[1234, 0.5], [987, 1.5]]),
        ("a,b\n1e-150,1e150\n3e-150,2e150\n", [[1e-150, 1e150], [3e-150, 2e150]]),
        ("name,a,b\nMary Ann Lee,1,2\nJo Ann Poe,3,5\n", [[1, 2], [3, 5]]),
    ],
)
def test_read_table_small_table(read_text, text, expected):
    assert_allclose(read_text(text).X, expected, rtol=1e-15)


def test_read_table_total_above_footnote(read_text):
    table = read_text(
        "name,a,b\nP,3,2\nQ,3,4\nR,2,2\nS,0,1\nTotal,8,9\nSource: me\n", missing="drop"
    )
    assert len(table) == 4 and "as totals or means: row 6" in repr(table)


def test_read_table_reports_missing_header(read_text):
    assert "pass header=1" in repr(read_text(BODY))
    assert "header" not in repr(read_text(CLEAN)) + repr(read_text(BODY, header=False))


NAMES = ["Höhe", "température", "T °C", "µm", "año", "price €", "m²", "身高", "长", "花萼长度"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows"])
def test_read_table_detects_encoding(read_text, name, encoding):
    if encoding == "windows":
        encoding = "gbk" if name > "一" else "cp1252"
    table = read_text(HEADER.replace("length", name) + "\n" + BODY, file_encoding=encoding)
    assert table.feature_names == [name, "mass"] and table.X.tolist() == X


def test_read_table_reports_guessed_encoding(read_text):
    assert "read as" not in repr(read_text(CLEAN)) + repr(read_text("é" + CLEAN))
    assert "read as Windows-1252" in repr(read_text("é" + CLEAN, "cp1252"))


def test_read_table_given_encoding(read_text):
    assert read_text("身高,體重\n1,2\n", "big5", encoding="big5").feature_names == ["身高", "體重"]


@pytest.mark.parametrize(
    ("text", "message", "options", "first_row"),
    [
        ('a,b\n"1,234",5\n987,6\n', "1.234 or 1234", {"decimal": "."}, [1234, 5]),
        ("a;b\n1.234;5\n987;6\n", "1.234 or 1234", {"decimal": "."}, [1.234, 5]),
        ("1,5 2,5\n3,5 4,1\n5,5 1,2\n", "decimal marks or separators", {"sep": " "}, [1.5, 2.5]),
        ("1,5\n3,2\n", "decimal marks or separators", {"sep": ","}, [1, 5]),
        ("mass\n1,5\n2,25\n", "decimal marks or separators", {"sep": ";"}, [1.5]),
        ("1,5\n2\n3,25\n", "decimal marks or separators", {"sep": ";"}, [1.5]),
        ("1,5\n2\n3\n4\n", "decimal marks or separators", {"sep": ";"}, [1.5]),
        ("1,50\n2,05\n", "decimal marks or separators", {"sep": ";"}, [1.5]),
        ("land,2022,2021\nA,1,2\nB,3,1\n", "names or data", {"header": 1}, [1, 2]),
        ("2000;2010\n2940;1854\n1500;2336\n", "names or data", {"header": 1}, [2940, 1854]),
        ("0,1,2\n0,4,1\n3,3,2\n", "names or data", {"header": 1}, [0, 4, 1]),
        (
            "gene,0,2,8\nA,.5,3.1,9.2\nB,1.5,.2,4\nC,.1,.2,.3\n",
            "or data",
            {"header": 1},
            [0.5, 3.1, 9.2],
        ),
        ("0,1\n.5,.25\n.75,.5\n", "names or data", {"header": True}, [0.5, 0.25]),
        (",0,1\n0,.5,.25\n1,.75,.5\n", "names or data", {"header": 1}, [0.5, 0.25]),
        ("land,2019,2020\nA,1,2\nB,3,1\n", "names or data", {"header": 1}, [1, 2]),
        ("land,2019,2020\nA,1,2\n", "names or data", {"header": 1}, [1, 2]),
        ("400,412,430\n" + "1,3,2\n2,1,1\n" * 3, "names or data", {"header": 1}, [1, 3, 2]),
        (
            "400,412,430,470\n310,500,120,480\n520,100,333,20\n",
            "or data",
            {"header": 1},
            [310, 500, 120, 480],
        ),
        ("a,2,b\n1,3,2\n2,1,1\n", "names or data", {"header": 1}, [1, 3, 2]),
        ("gene,0,20,40\nA,12,340,55\nB,410,22,90\n", "or data", {"header": 1}, [12, 340, 55]),
        ("lat;x\n48.100;0,5\n48.107;1,5\n", "48.1 or 48100", {"decimal": ".,"}, [48.1, 0.5]),
        ("g;x\n3.750;0,5\n3.800;1,5\n", "3.75 or 3750", {"decimal": ","}, [3750, 0.5]),
        ("a,b\n1,3\n2,1\nSource: me\n", "row 4", {"skip_rows": 4}, [1, 3]),
        ("1h,2h\n1,3\n2,1\n5,5\n", "row 1: column 1 is '1h'", {"header": 1}, [1, 3]),
        ("1.5x,2\n3,4\n5,7\n", "'1.5x'", {"header": False, "missing": "drop"}, [3, 4]),
        ("2,1.5x\n3,4\n5,7\n", "'1.5x'", {"header": False, "missing": "drop"}, [3, 4]),
        (",1.5x\n3,4\n5,7\n", "'1.5x'", {"header": False, "missing": "drop"}, [3, 4]),
        ("1.5x\n3\n5\n", "'1.5x'", {"header": False, "missing": "drop"}, [3]),
        ("a,b\ncm,kg\n1,3\n2,1\n", "row 2: a is 'cm'", {"missing": "drop"}, [1, 3]),
    ],
)
def test_read_table_asks_about_layout(read_text, text, message, options, first_row):
    with pytest.raises(ValueError, match=message):
        read_text(text)
    assert read_text(text, **options).X[0].tolist() == first_row


@pytest.mark.parametrize("cell", ["", "NA", "?", "2.2S", "2..25", "inf", "1_0", "2 kg", '"2,25"'])
@pytest.mark.parametrize("rows_before", [0, 1000], ids=["in sample", "past sample"])
def test_read_table_invalid_cell(read_text, cell, rows_before):
    text = HEADER + "\n" + "0.5,1,a\n" * rows_before + BODY.replace("1300.5", cell)
    with pytest.raises(ValueError, match=f"row {rows_before + 3}: mass is"):
        read_text(text)
    table = read_text(text, missing="drop")
    assert table.X[-3:].tolist() == [X[0], *X[2:]] and len(table.labels) == len(table)
    assert f"dropped 1 of {rows_before + 4} rows" in repr(table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\nNA,NA\n3,4\n", "row 3: a is missing, b is missing"),
        ("NA,NA\n1,2\n3,5\n", "row 1: column 1 is missing"),
        ("oak,NA,NA\nelm,1,2\nash,3,5\n", "row 1: column 2 is missing"),
        (",2\n1,2\n3,5\n", "row 1: column 1 is missing"),
        ("name,height\nAnn,tall\nBob,1.8\nCy,1.7\n", "row 2: height is 'tall'"),
        ("Title\n\na,b\n1,2\n\n3,x\n4,5\n", "row 6: b is 'x'"),
        ("a\tb\tc\n1\t\t3\n4\t5\t6\n7\t8\t9\n", "row 2: b is missing"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", "(?s)row 3: a is '4.*all its cells"),
        ("a;b;c\n1,5;2,5;0.5\n3,5;4,5;0.25\n", "one decimal mark"),
        ("a,b\n" + "0.5,\n" * 30 + "1,2\n", "30 of 31 rows, most often in b"),
        (CLEAN.replace("2.25", "2,25"), "Row 3 has more cells"),
        (CLEAN + BODY * 300 + "1,2,3,4,5,6\n", "Row 1206 has more cells"),
        (CLEAN + BODY * 300 + '1,2,"c\n', "row 1206 is never closed"),
        ("a,b\n1,<0.1\n2,<0.1\n3,0.4\n", "row 2: b is '<0.1'"),
        ("x,y\n1,5,2,5\n3,5,4,1\n", "Row 2 has more cells.*decimal comma"),
        ("a,b\n" + "1.5,ND\n" * 9 + "2.5,0.4\n3.5,0.7\n", "row 2: b is 'ND'"),
        ("a,b\n1,(2.5)\n2,(3.5)\n4,1.5\n", "row 2: b is '.2.5.'"),
        ("1," * 40_000, "limit"),
        ("oak,1.5,2\noak,1,2,3\nelm,4,6,5\n", "row 1: column 4 is missing"),
        ('tree,a,b\noak,1,2\n",3,4\n",5,6\nelm,7,8\n', "quotation mark in row 3 joins"),
        ("长，宽\n1，2\n3，5\n", "plain commas"),
        ("score\n1.5\n\n2\n\n3\n\n", "(?s)2 of 5 rows.*row 3: score is missing.*row 5"),
        ("score\n1.5\n#N/A\n2\n", "row 3: score is missing"),
        ("a,b\n1,5 kg\n2,500 g\n3,2 kg\n", "row 3: b is '500 g'"),
        ("", "empty"),
        ("a,b\n", "no numbers"),
        ("id,name\n1,Ann\n2,Bob\n", "No column holds measurements"),
    ],
    ids=lambda text: text[:40],
)
def test_read_table_error_message(read_text, text, message):
    with pytest.raises(ValueError, match=message):
        read_text(text)


@pytest.mark.parametrize("marker", ["NA", "nan", "NaN", "?"])
def test_build_cells_stores_column_with_missing_values_as_numbers(read_text, marker):
    table = read_text(f"a,region,b\n1.5,NA,2\n{marker},EU,3\n2.5,NA,7\n", missing="drop")
    assert build_cells(table._source)[0]["a"].dtype == float  # strings take seven times the memory
    assert table.labels.tolist() == ["NA", "NA"] and table.X.tolist() == [[1.5, 2], [2.5, 7]]


def test_read_table_keeps_missing_values(read_text):
    table = read_text("a,b\n1,\nNA,NA\n3,4x\n5,6\n7,8\n", missing="keep")
    assert_array_equal(table, [[1, np.nan], [3, np.nan], [5, 6], [7, 8]])
    assert "kept NaN in 3 of 5 rows" in repr(table) and "dropped 1 with no number" in repr(table)


def test_read_table_leave_out_precedes_missing_values(read_text):
    text = "a,year,b\n1,,2\n3,2024,5\n"
    for table in read_text(text, leave_out=["Year"]), read_text(text, leave_out=1):
        assert table.X.tolist() == [[1, 2], [3, 5]] and table.set_aside == {"year": "left out"}


@pytest.mark.parametrize("label", ["#1", "# 1", "# 7 blue", "#ff0000", '"a\n# b"'])
def test_read_table_hash_label(read_text, label):
    table = read_text(f"# of pets,a,b\n{label},1,2\nx,3,5\n")
    assert table.X.tolist() == [[1, 2], [3, 5]] and table.frame["# of pets"][0] == label.strip('"')


def test_read_table_duplicate_names(read_text):
    table = read_text("cost_$,$x^$,<b>,a,a\n1,2,3,7,5\n5,3,1,2,2\n")
    assert "cost_$, $x^$, <b>, a, a (2)" in repr(table)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["size"]}, "length, mass, kind"),
        ({"columns": []}, "at least one"),
        ({"columns": ["kind"]}, "row 2: kind is 'a'"),
        ({"missing": "skip"}, "drop"),
        ({"leave_out": ["size"]}, "no column 'size'"),
        ({"skip_rows": [9]}, "rows 2 to 5"),
        ({"header": 9}, "header=9"),
        ({"header": 0}, "count from 1"),
    ],
)
def test_read_table_invalid_option(read_text, options, message):
    with pytest.raises(ValueError, match=message):
        read_text(CLEAN, **options)


def test_read_table_workbook_with_cover_and_title(write_workbook):
    rows = [["Birds"], [], [None, "length", "mass"], *[[None, *row] for row in X]]
    path = write_workbook(cover=[["Made in", 2024]], birds=rows, more=X[:2])
    table = fl.read_table(path)
    assert table.X.tolist() == X and table.feature_names == ["length", "mass"]
    assert "'birds'; the sheets are cover, birds, more" in repr(table)
    assert fl.read_table(path, sheet="more").X.tolist() == X[:2]
    with pytest.raises(ValueError, match="row 9: mass is '#DIV/0!'"):
        fl.read_table(write_workbook(birds=[*rows, [], [None, 1, "#DIV/0!"]]))


def test_read_table_prefers_active_sheet(write_workbook):
    path = write_workbook(active=1, summary=[["count", 4], ["year", 2024]], data=X)
    assert fl.read_table(path).X.tolist() == X


def rewrite_workbook(path, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, re.sub(pattern, replacement, content))
    return path


def test_read_table_names_strict_ooxml(write_workbook):
    namespace = b"schemas.openxmlformats.org/spreadsheetml/2006"
    path = rewrite_workbook(write_workbook(one=X), namespace, b"purl.oclc.org/ooxml/spreadsheetml")
    with pytest.raises(ValueError, match="Strict Open XML"):
        fl.read_table(path)


def test_read_table_sheet_width(write_workbook):
    rows = [["kind", "length", "mass"], *[["a", *row, "a note under no name"] for row in X]]
    book = openpyxl.load_workbook(path := write_workbook(one=rows))
    book.active["H40"].number_format = "0.00"
    book.save(path)
    table = fl.read_table(path)
    assert table.X.tolist() == X and table.feature_names == ["length", "mass"]


def test_read_table_merged_cells(write_workbook):
    top = [["kind", "size", None, "dose"], [None, "length", "mass"]]
    rows = [["a", *X[0], 5], [None, *X[1]], [], ["b", *X[2], 6], [None, *X[3], 8]]
    book = openpyxl.load_workbook(path := write_workbook(one=top + rows))
    for merged in "A1:A2", "B1:C1", "D1:D2", "A3:A5", "D3:D4", "A6:A7":
        book.active.merge_cells(merged)
    book.save(path)
    table = fl.read_table(path)
    assert table.feature_names == ["length", "mass", "dose"]
    assert_array_equal(table, np.column_stack([X, [5, 5, 6, 8]]))
    assert table.frame["kind"][table.used].tolist() == list("aabb")


def test_read_table_formula_without_value(write_workbook):
    path = write_workbook(one=[["a", "b"], [1, "=A2*2"], [4, 5]])
    with pytest.raises(ValueError, match="B2 has no value"):
        fl.read_table(path)
    rewrite_workbook(path, rb"<v ?/>|<v></v>", b"<v>0</v>")  # as XlsxWriter leaves it
    with pytest.raises(ValueError, match="B2 has no value"):
        fl.read_table(path)
    rewrite_workbook(path, b'fullCalcOnLoad="1"', b"")  # as Excel saves a computed 0
    assert fl.read_table(path).X.tolist() == [[1, 0], [4, 5]]


def test_read_table_formula_on_cover_sheet(write_workbook):
    data = [["a", "b"], [1, 2], [4, 5]]
    assert (
        fl.read_table(write_workbook(cover=[["Report", "=TODAY()"]], two=data)).X.tolist()
        == data[1:]
    )
    with pytest.raises(ValueError, match="A2 has no value"):
        fl.read_table(write_workbook(one=[["a"], ["=two!A2"], ["=two!A3"]], two=data))


def test_read_table_unknown_sheet(write_workbook):
    with pytest.raises(ValueError, match=r"sheet= must name.*'empty', 'birds'"):
        fl.read_table(write_workbook(empty=[], birds=X), sheet="bird")


def test_read_table_numbers_stored_as_text(write_workbook):
    path = write_workbook(one=[["a", "b"], ["1,5", 1.234], ["2,5", 3]])
    with pytest.raises(ValueError, match="decimal="):
        fl.read_table(path)
    assert fl.read_table(path, decimal=",").X.tolist() == [[1.5, 1.234], [2.5, 3]]


def test_read_table_matlab(tmp_path):
    savemat(path := tmp_path / "mine.mat", {"X": X, "y": [1, 2, 1, 2], "who": "me"})
    assert fl.read_table(path).X.tolist() == X
    assert fl.read_table(path, sheet="y").X.tolist() == [[1], [2], [1], [2]]
    savemat(path, {"train": X, "test": X[:2]})
    with pytest.raises(ValueError, match="sheet=.*train.*test"):
        fl.read_table(path)


def test_read_table_matlab_vector_round_trips(tmp_path):
    savemat(tmp_path / "mine.mat", {"signal": (values := [0.1 + 0.2, 1e-300, 7, -2.5, 0])})
    table = fl.read_table(tmp_path / "mine.mat")
    assert table.X.tolist() == [[value] for value in values]
    for name in "out.csv", "out.xlsx":
        table.save(fl.fcm(table, 2), tmp_path / name)
        assert_allclose(fl.read_table(tmp_path / name, columns=[0]).X, table.X, rtol=1e-15)


def test_read_table_workbook_with_empty_fill(write_workbook):
    path = rewrite_workbook(write_workbook(one=X), rb"<fill><patternFill ?/></fill>", b"<fill/>")
    with pytest.raises(TypeError):
        openpyxl.load_workbook(path)
    assert fl.read_table(path).X.tolist() == X


@pytest.mark.parametrize("cell", ["1.500", "1e3x", "True", "1_0"])
def test_read_table_invalid_cell_after_many_decimal_commas(read_text, cell):
    text = "a;b\n" + "0,5;1,25\n" * 1100 + f"2,5;{cell}\n"
    if cell == "1.500":
        assert read_text(text).X[[0, -1]].tolist() == [[0.5, 1.25], [2.5, 1500]]
    else:
        assert_array_equal(read_text(text, missing="drop"), [[0.5, 1.25]] * 1100)


def test_read_table_matlab_text(read_text):
    assert read_text(" 1.5 2.5e+00\n 3.5 1.0e+00\n", name="a.mat").X.tolist() == [
        [1.5, 2.5],
        [3.5, 1],
    ]


def test_read_table_arff_with_late_quote(read_text):
    head = "@relation r\n@attribute a real\n@attribute k {oak,'red pine'}\n@data\n"
    table = read_text(head + "1.5,oak\n2.5,'red pine'\n", name="mine.arff")
    assert table.labels.tolist() == ["oak", "red pine"]


def test_read_table_arff(read_text):
    top = "% a, b\n@relation r\n@attribute length real\n@attribute mass real\n@attribute k {1,2}\n"
    body = BODY.replace("a", "1").replace("b", "2") + "?,3,1\n"
    table = read_text(top + "@data\n" + body, name="mine.arff", missing="drop")
    assert table.X.tolist() == X and table.feature_names == ["length", "mass"]
    assert table.labels.tolist() == list("1212")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "mat", "arff"])
@pytest.mark.parametrize("start", [0, 3000])
def test_read_table_binary_file(tmp_path, kind, start):
    path = tmp_path / f"photo.{kind}"
    path.write_bytes(fl.datasets.path("coffee.png").read_bytes()[start:9000])
    with pytest.raises(ValueError, match="as CSV") as caught:
        fl.read_table(path)
    assert "encod" not in str(caught.value)


def test_read_table_size_limits(write_workbook, read_text, monkeypatch):
    monkeypatch.setattr(cells, "MAX_BYTES", 100_000)
    monkeypatch.setattr(cells, "MAX_CELLS", 100_000)
    with pytest.raises(ValueError, match="limit"):
        read_text(CLEAN + BODY * 3000)
    with pytest.raises(ValueError, match="limit"):
        read_text(("1," * 500 + "1\n") * 3 + "\n" * 500)
    path = write_workbook(one=X)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 200_000)
    assert path.stat().st_size < 10_000
    with pytest.raises(ValueError, match="limit"):
        fl.read_table(path)


def test_read_table_penguins_to_results():
    with pytest.raises(ValueError, match=r"(?s)row 5: bill_length_mm is missing.*row 273"):
        fl.read_table(PENGUINS)
    assert fl.read_table(PENGUINS, missing="drop").X.shape == (342, 5)
    shipped = fl.datasets.penguins()
    table = fl.read_table(PENGUINS, columns=shipped.feature_names, missing="drop")
    assert_array_equal(table, shipped)
    assert_array_equal(table.labels, shipped.labels)
    result = fl.fcm(fl.standardise(table), 3)
    found, raw = table.results(result), pd.read_csv(PENGUINS)
    assert found.index.equals(raw.index) and found["species"].tolist() == raw["species"].tolist()
    assert found.index[found["cluster"].isna()].tolist() == [3, 271]
    assert_array_equal(found.filter(like="membership").dropna(), result.memberships)
    with pytest.raises(ValueError, match="150 points"):
        table.results(fl.fcm(fl.datasets.iris(), 3))


@pytest.mark.parametrize("seed", range(12))
def test_read_table_random_table(read_text, seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(3, 60), rng.integers(2, 9)
    values = (rng.normal(size=(n, d)) * 10.0 ** rng.integers(0, 5, d)).round(rng.choice([1, 2, 6]))
    sep, decimal = [",.", ";,", ";.", "\t.", "\t,", " ."][seed % 6]
    frame = pd.DataFrame(values).add_prefix("f").assign(kind=rng.choice(["a b", "c, d"], n))
    text = frame.to_csv(sep=sep, decimal=decimal, index=False, header=bool(rng.integers(2)))
    assert_allclose(read_text(text).X, values, rtol=1e-14)
