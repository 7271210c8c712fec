"""read_table leaves data out only if a name and the values agree. Otherwise it asks."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets

N = np.arange(1, 25)
SHUFFLED = np.random.default_rng(0).permutation(N)
POINTS = pd.DataFrame(np.random.default_rng(0).normal(5, 2, (24, 2)).round(1), columns=["a", "b"])


def add_column(name, cells):
    return pd.concat([pd.Series(cells, name=name), POINTS], axis=1).to_csv(index=False)


def add_rows(lines_after):
    """Return the named points as text, with extra lines after the points whose counts are keys."""
    rows = enumerate(POINTS.to_numpy(), start=1)
    return "name,a,b\n" + "".join(f"s{i},{a},{b}\n" + lines_after.get(i, "") for i, (a, b) in rows)


def format_row(label, values):
    return f"{label},{values.a:.2f},{values.b:.2f}\n"


def format_subtotals(label, grand_label):
    last = format_row(label, POINTS[12:].sum()) + format_row(grand_label, POINTS.sum())
    return {12: format_row(label, POINTS[:12].sum()), 24: last}


def format_statistics(*labels):
    statistics = [POINTS.mean(), POINTS.max(), POINTS.min()]
    return {24: "".join(map(format_row, labels, statistics, strict=True))}


@pytest.mark.parametrize(
    ("name", "cells"),
    [("Id", N), ("", N), ("No.", 10 * N), ("patient_id", SHUFFLED), ("CUSTOMERID", 7 * SHUFFLED)]
    + [("Student", 10 * N), ("subject_id", N // 3), ("Patient No.", SHUFFLED), ("考号", SHUFFLED)]
    + [("date", 45_000 + N), ("birth date", 20240300 + N), ("timestamp", 1.7e9 + N / 4)]
    + [("class", ["1st", "2nd", "3rd"] * 8), ("form", ["3A", "3B"] * 12)],
)
def test_read_table_sets_column_aside_if_name_and_values_agree(read_text, name, cells):
    table = read_text(add_column(name, cells))
    assert table.feature_names == ["a", "b"] and f"set aside: {name or 'column 1'}" in repr(table)
    if not isinstance(cells, list):
        assert read_text(add_column(name, cells), columns=[0, "A"]).X.shape == (24, 2)


@pytest.mark.parametrize(
    ("name", "cells", "content"),
    [
        ("bird", N, "identifiers"),
        ("bird", 1000 + SHUFFLED, "identifiers"),
        ("bird", 447700900000 + 9973 * SHUFFLED, "identifiers"),
        ("bird", 20240300 + N, "dates"),
        ("bird", 45_000 + N // 2, "dates"),
        ("bird", 1_700_000_000_000 + 600 * N, "dates or timestamps"),
        ("bird", ["02130", "10001"] * 12, "labels or codes"),
        ("bird", ["1班", "2班"] * 12, "labels or codes"),
        ("NO", N**2, "row numbers"),
        ("ID", [12, 25, 50] * 8, "identifiers"),  # an inner diameter
        ("balance at date", 15_000.5 + 4000 * SHUFFLED, "dates"),
    ],
)
def test_read_table_asks_about_column(read_text, get_answers, name, cells, content):
    text = add_column(name, cells)
    yes, no = get_answers(text, f"'{name}' may hold {content}")
    assert_array_equal(read_text(text, **yes), POINTS)
    assert read_text(text, **no).feature_names == [name, "a", "b"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("year", 2000 + N), ("dose", N), ("depth", N + 0.5), ("lipid", 10 * N), ("NO", N % 7)]
    + [("sales_to_date", 15_000.5 + 4000 * SHUFFLED), ("price", 100_000 + 9973 * SHUFFLED)]
    + [("mark", [*N[1:] % 9 * 3 + 80, 99]), ("income", [*N[1:] % 7 * 10, 25_000])],
)
def test_read_table_keeps_measurement(read_text, name, cells):
    assert read_text(add_column(name, cells)).feature_names == [name, "a", "b"]


@pytest.mark.parametrize("name", ["breast_cancer", "digits", "iris", "linnerud", "wine"])
@pytest.mark.parametrize("header", [True, False])
def test_read_table_asks_nothing_about_real_data(read_text, name, header):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
    text = frame.to_csv(index=False, header=header, float_format="%.12g")
    assert_array_equal(read_text(text), frame)


@pytest.mark.parametrize(
    ("extra", "rows"),
    [
        (format_subtotals("Total", "Grand Total"), "14, 27, 28"),
        (format_statistics("平均分", "最高分", "最低分"), "26, 27, 28"),
        (format_statistics("Average", "Max", "Min"), "26, 27, 28"),
    ],
)
def test_read_table_skips_summary_if_label_and_arithmetic_agree(read_text, extra, rows):
    table = read_text(add_rows(extra))
    assert_array_equal(table, POINTS)
    assert f"as totals or means: row {rows}" in repr(table)
    assert len(read_text(add_rows(extra), include=[28])) == 25


@pytest.mark.parametrize(
    ("extra", "rows"),
    [
        (format_subtotals("Zwischensumme", "Gesamt"), [14, 27, 28]),
        ({24: format_row("", POINTS.sum())}, [26]),
        ({24: f"All shops,{POINTS.a.sum():.1f},4.9\n"}, [26]),  # a sum beside a rate
        ({1: format_row("World", POINTS.sum())}, [3]),
        ({5: "Total,6.1,3.3\n"}, [7]),  # a company
        ({12: "Mean A,4.1,5.2\n", 24: "Mean B,5.3,5.5\n"}, [14, 27]),
        ({24: format_row("Min", POINTS.min()) + format_row("Max", POINTS.max())}, [26, 27]),
    ],
)
def test_read_table_asks_if_only_label_or_arithmetic_marks_summary(
    read_text, get_answers, extra, rows
):
    yes, no = get_answers(add_rows(extra), f"Row {rows[0]} .* may summarise")
    assert yes == {"skip_rows": rows}
    assert_array_equal(read_text(add_rows(extra), **yes), POINTS)
    assert f"skipped as asked: row {rows[0]}" in repr(read_text(add_rows(extra), **yes))
    assert len(read_text(add_rows(extra), **no)) == 24 + len(rows)


@pytest.mark.parametrize(
    "labels",
    [["Total", "Partial"] * 12, ["Poor", "Average", "Average", "Good"] * 6]
    + [[f"s{i}" for i in range(23)] + [name] for name in ("Max", "SD", "Summer")],
)
def test_read_table_keeps_category_or_name_that_resembles_summary(read_text, labels):
    assert_array_equal(read_text(add_column("group", labels)), POINTS)


def test_read_table_asks_about_repeated_mean_between_groups(get_answers):
    text = add_column("group", [*"AAAAAAAAAAA", "Mean", *"BBBBBBBBBBB", "Mean"])
    assert get_answers(text, "may summarise")[0] == {"skip_rows": [13, 25]}


def test_read_table_ignores_note_beside_table(read_text):
    lines = [line + ",," for line in add_rows({}).splitlines()]
    lines[2] = lines[2][:-1] + "mean,4.9"
    table = read_text("\n".join(lines))
    assert_array_equal(table, POINTS)
    assert table.set_aside["column 5"] == "notes beside the table"


def test_read_table_keeps_large_last_row_in_tiny_units(read_text):
    X = np.vstack([POINTS, [40, 50]]) * 1e-9
    assert_allclose(read_text(pd.DataFrame(X, columns=["a", "b"]).to_csv(index=False)).X, X)


def test_read_table_asks_all_questions_at_once_and_repeats_earlier_answers(read_text, get_answers):
    text = POINTS.assign(bird=SHUFFLED, seen=20240300 + N, year=2024).to_csv(index=False)
    yes, _ = get_answers(text, "(?s)'bird' may.*'seen' may", leave_out="year")
    assert yes == {"leave_out": ["year", "bird", "seen"]}
    assert_array_equal(read_text(text, **yes), POINTS)


@pytest.mark.parametrize("code", [-999, -99, -9, 99, 9999, -999.9, 9999.99])
def test_read_table_asks_about_missing_value_code(read_text, get_answers, code):
    text = add_rows({2: f"x,{code},3.3\n", 9: f"y,4.4,{code:.2f}\n"})
    yes, no = get_answers(text, f"In a, b, {code} may stand for a missing value")
    assert_array_equal(read_text(text, **yes), POINTS)
    assert read_text(text, **no).X.ravel().tolist().count(code) == 2
    assert np.isnan(read_text(text, na_values=code, missing="keep").X).sum() == 2


def test_read_table_applies_code_only_to_columns_where_it_is_extreme(read_text, get_answers):
    text = "rating,mass\n1,99\n99,80\n5,105\n3,71\n"
    yes, _ = get_answers(text, "In rating, ")
    assert read_text(text, **yes).X.tolist() == [[1, 99], [5, 105], [3, 71]]
    with pytest.raises(ValueError, match="no column 'ratings'"):
        read_text(text, na_values={"ratings": [99]})


@pytest.mark.parametrize(
    "second",
    ["\nname,2023,2024\nx,100.5,200.5\ny,150.5,120.5\n", "name,2023,2024\nx,100.5,200.5\n"]
    + ["\nPrices\nitem,low,high\nx,1.5,2.5\n", "\n\ncity,1990,2000\nx,7.5,2.5\n"],
)
def test_read_table_asks_about_second_table_below(read_text, get_answers, second):
    text = add_rows({24: second})
    yes, _ = get_answers(text, "may start a second table", missing="drop")
    assert_array_equal(read_text(text, **yes), POINTS)


def test_read_table_asks_about_second_table_on_the_right(read_text, get_answers):
    text = pd.concat([POINTS, pd.Series(name=""), POINTS * 3], axis=1).to_csv(index=False)
    yes, no = get_answers(text, r"'a \(2\)' may belong to a second table")
    assert_array_equal(read_text(text, **yes), POINTS)
    assert read_text(text, **no).X.shape == (24, 4)


def test_read_table_asks_about_narrower_table_above(read_text):
    text = "a,b,\n1.5,2.5,\n3.5,1.5,\n,,\nc,d,e\n1.5,7,2\n4.5,3,1\n2.5,8,8\n"
    with pytest.raises(ValueError, match="rows above row 5 may be another table.*header=5"):
        read_text(text)
    assert read_text(text, header=5).feature_names == ["c", "d", "e"]


@pytest.mark.parametrize(
    ("axis", "scale"), [("Time,0,10,30,60", 500), ("min,0,0,20,20", 1), ("nm,400.5,410,450,600", 1)]
)
def test_read_table_asks_about_axis_row(read_text, get_answers, axis, scale):
    genes = pd.DataFrame(np.random.default_rng(1).normal(0, scale, (12, 4)).round(2))
    text = f"gene,s1,s2,s3,s4\n{axis}\n" + genes.add_prefix("g", axis=0).to_csv(header=False)
    yes, no = get_answers(text, "Row 2 may be an axis")
    assert_array_equal(read_text(text, **yes), genes)
    assert len(read_text(text, **no)) == 13


@pytest.mark.parametrize(("low", "code"), [(-2, -999), (-500, -999), (60, 9999)])
def test_read_table_asks_about_code_just_beyond_wide_column(read_text, get_answers, low, code):
    text = add_column("elevation", [low, code, 9000, *(N[3:] % 7 * 200 + 61)])
    yes, _ = get_answers(text, f"In elevation, {code} may")
    assert_array_equal(read_text(text, **yes).X[:, 1:], POINTS.drop(1))


def test_read_table_asks_about_one_code_at_a_time(read_text, get_answers):
    text = "depth,mark\n-999,50\n2.5,99\n3.5,70\n1.5,0\n4.5,70\n"
    yes, _ = get_answers(text, "In depth, -999 may", na_values={"Mark": 0})
    assert yes["na_values"] == {"mark": [0], "depth": [-999]}
    _, no = get_answers(text, "In mark, 99 may", **yes)
    assert read_text(text, **no).X.tolist() == [[2.5, 99], [3.5, 70], [4.5, 70]]


@pytest.mark.parametrize("index", range(7))
def test_read_table_finds_total_label_in_any_column(read_text, get_answers, index):
    points = pd.concat([POINTS, POINTS.add_suffix("2"), POINTS.add_suffix("3")], axis=1)

    def add_total(values):
        frame = pd.concat([points, values.to_frame().T], ignore_index=True)
        frame.insert(index, "name", [*map("s{}".format, N), "Total"])
        return frame.to_csv(index=False)

    assert_array_equal(read_text(add_total(points.sum().round())), points)
    yes, _ = get_answers(add_total(points.sum() * 1.2), r"Row 26 \(Total\) may summarise")
    assert yes == {"skip_rows": [26]}


def test_question_replaces_traceback_in_notebook(read_text):
    with pytest.raises(ValueError) as caught:
        read_text(add_column("bird", N))
    assert caught.value._render_traceback_() == [f"ValueError: {caught.value}"]


def test_read_table_asks_about_last_row_of_means_under_unknown_label(read_text):
    with pytest.raises(ValueError, match=r"Row 26 \(Mittelwert\) may summarise"):
        read_text(add_rows({24: format_row("Mittelwert", POINTS.mean())}))


@pytest.mark.parametrize("label", ["Mean", "Total"])
def test_read_table_skips_summary_after_each_set_of_replicates(read_text, label):
    text = "replicate,a,b\n"
    for _, group in POINTS.groupby(POINTS.index // 3):
        text += group.set_axis(["first", "second", "third"]).to_csv(header=False)
        text += format_row(label, group.mean() if label == "Mean" else group.sum())
    assert_array_equal(read_text(text), POINTS)


def test_read_table_finds_sums_of_signed_values(read_text, get_answers):
    points = (POINTS - 5).round(1)
    blocks = [pd.concat([part, part.sum().to_frame().T]) for part in (points[:12], points[12:])]
    text = pd.concat(blocks).to_csv(index=False, float_format="%.1f")
    yes, _ = get_answers(text, "Row 14 .* may summarise")
    assert_array_equal(read_text(text, **yes), points)


def test_read_table_skips_rounded_mean_near_zero(read_text):
    points = (POINTS - POINTS.mean()).round(1)
    text = points.add_prefix("s", axis=0).to_csv() + format_row("Mean", points.mean())
    assert_array_equal(read_text(text), points)


def test_read_table_does_not_take_last_row_for_mean_because_of_outlier(read_text):
    X = np.vstack([[1000, 2000], *[POINTS] * 10])
    assert_array_equal(read_text(pd.DataFrame(X, columns=["a", "b"]).to_csv(index=False)), X)


def test_read_table_asks_about_sorted_measurement_named_id(get_answers):
    get_answers(add_column("ID", np.repeat([12, 25, 50], 8)), "'ID' may hold identifiers")


@pytest.mark.parametrize(
    ("labels", "rows"),
    [(("Mean", "SEM"), [27]), (("", ""), [26, 27]), (("Moyenne", "SD"), [26, 27])],
)
def test_read_table_asks_about_statistic_below_mean(read_text, get_answers, labels, rows):
    text = add_rows(
        {24: format_row(labels[0], POINTS.mean()) + format_row(labels[1], POINTS.sem())}
    )
    yes, _ = get_answers(text, "may summarise")
    assert yes == {"skip_rows": rows}
    assert_array_equal(read_text(text, **yes), POINTS)


def test_read_table_does_not_skip_point_named_max_above_total(read_text, get_answers):
    text = add_rows({24: format_row("Total", POINTS.sum())}).replace("s24", "Max")
    _, no = get_answers(text, r"Row 25 \(Max\) may summarise")
    assert_array_equal(read_text(text, **no, skip_rows=[26]), POINTS)


def test_read_table_asks_about_coarsely_rounded_means_of_replicates(read_text, get_answers):
    text = "replicate,a,b\n"
    for _, group in POINTS.groupby(POINTS.index // 3):
        text += group.set_axis(["first", "second", "third"]).to_csv(header=False)
        text += format_row("Mean", group.mean().round())
    yes, _ = get_answers(text, r"\(Mean\) may summarise")
    assert_array_equal(read_text(text, **yes), POINTS)
