import datetime
import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest

from core.data.options import Ambiguous, Limits, Reading
from core.data.reading.cells import read_number
from core.data.reading.table import read_table

NAMES = ("Temp (°C)", "Größe", "y")
VALUES = [[-1.5, 1234.5, 3], [2.25, 20, 4], [0.125, 7.5, 5], [4, 1000000, 6], [9, 8, 7]]
CLEAN = "Temp (°C),Größe,y\n-1.5,1234.5,3\n2.25,20,4\n0.125,7.5,5\n4,1000000,6\n9,8,7\n"
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **reading):
    return read_table(text.encode(), Reading(**reading))


def values(table):
    return np.column_stack([column.values for column in table.columns]).tolist()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "thousands points": GERMAN.replace("1234,5", "1.234,5").replace("1000000", "1.000.000"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n \t\n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "title": "Pump trial, 2024\n\n" + CLEAN,
    "title with the other separator": "Trial 1, 2, 3, 4 and 5\n" + GERMAN,
    "details": "Run,7,2\nOperator,unknown,\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "group names": "Inputs,,Output\n" + CLEAN,
    "units": f"{HEADER}\n°C,mm,kg\n{BODY}",
    "totals": CLEAN + "Total,1001270,25\n",
    "decomposed accents": CLEAN.replace("ö", "o\u0308"),
    "hash before the names": "# Pump trial, May\n# " + CLEAN,
    "comments": "% rig 3\n" + CLEAN.replace("\n4,", '\n# 5" pipe, from now, on, 2\n#1,2,3\n4,'),
    "comment below the names": f"{HEADER}\n# one, two, three\n{BODY}",
    "label before the names": "Data:," + CLEAN,
    "spaces and tabs": '"Temp (°C)" Größe\ty\n' + BODY.replace(",", " ", 3).replace(",", "\t"),
    "aligned, unit in brackets": "  Temp (°C)  Größe  y\n" + BODY.replace(",", "   "),
    "names by spaces, cells by tabs": "% Temp (°C) Größe y\n" + BODY.replace(",", "\t"),
    "spelt-out units": f"{HEADER}\ncelsius,feet,whatever\n{BODY}",
    "types": f"{HEADER}\nfloat,double,int\n{BODY}",
    "statistics": CLEAN + "Average,200254,5\nMax,1000000,7\nStd dev,447072,1.58\n",
    "subtotals": CLEAN.replace("\n4,", "\nSubtotal,1262,12\n4,")
    + "Subtotal,1000008,13\nTotal,1001270,25\n",
    "fenced": f"```csv\n{CLEAN}```\n",
    "row names": HEADER + "".join(f'\n"{9 - n}",{r}' for n, r in enumerate(BODY.split())),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows": GERMAN.encode("cp1252"),
    "xlsx": workbook(data=[NAMES, *VALUES]),
    "xlsx off the corner": workbook(d=[[], ["Title"], *([None, *r] for r in [NAMES, *VALUES])]),
    "xlsx after a cover": workbook(cover=[["Version", 2]], empty=[], data=[NAMES, *VALUES]),
    "xlsx numbers as text": workbook(data=[NAMES, *(list(map(str, row)) for row in VALUES)]),
}


@pytest.mark.parametrize("form", SAME)
def test_files_as_people_save_them_read_like_the_clean_one(form):
    content = SAME[form]
    table = read_table(content if isinstance(content, bytes) else content.encode())
    assert table.names == NAMES
    assert values(table) == VALUES


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    text = read("Title\n\na,b\n1,2\n\n3,4\n")
    book = read_table(workbook(s=[[], ["Title"], ["a", "b"], [1, 2], [], [3, 4]]))
    assert text.rows.tolist() == book.rows.tolist() == [4, 6]
    assert text.notes == ("Skipped row 1 above the data.",)


def test_a_workbook_row_of_zeros_is_not_blank_and_dates_are_known():
    day = datetime.date(2024, 1, 31)
    table = read_table(workbook(s=[["a", "b", "d"], [0, 0, None], [1, 2, day], [3, 4, day]]))
    assert table.column("a").values.tolist() == [0, 1, 3]
    assert table.column("d").kind == "date"


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("−2.5", -2.5),
        ("(2.5)", -2.5),
        ("2.5-", -2.5),
        ("１２．５", 12.5),
        ("1 234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("$1,200.50", 1200.5),
        ("-€3", -3),
        ("1.5D+02", 150),
        ("-2.d-1", -0.2),
        ("1.0d0", 1),
        ("12.3%", 0.123),
        ("1,5E-3", 0.0015),
        ("0.00000012345678901234567", 1.2345678901234567e-7),
    ],
)
def test_spellings_of_numbers(cell, value):
    assert read_number(cell) == value


@pytest.mark.parametrize(
    "cell", ["1_000", "inf", "1e999", "1.2.2024", "10²", "3 4", "1-2", "(3", "3D2"]
)
def test_what_is_not_a_number(cell):
    assert np.isnan(read(f"a,b\n1,1\n2,2\n3,3\n{cell},4\n").column("a").values[3])


@pytest.mark.parametrize(
    ("name", "cells", "expected", "note"),
    [
        ("m", ["1,5 kg", "2kg", "n/a", "3"], [1.5, 2, np.nan, 3], "'1,5 kg', read as 1,5"),
        ("t", ["-4°C", "20.5 °C"], [-4, 20.5], "read as -4"),
        ("rain_%", ["19.5%", "20", "21"], [19.5, 20, 21], "'19.5%', read as 19.5"),
        ("rain", ["19.5%", "20 %"], [0.195, 0.2], "hundredths"),
        ("l", ["5 m"] * 100 + ["7 km"], [5] * 100 + [np.nan], "read as 5"),
        ("mixed", ["1 kg", "2 kg", "300 g"], [np.nan] * 3, ""),
        ("zone", ["1A", "2A", "3A"], [np.nan] * 3, ""),
    ],
)
def test_a_unit_in_the_cells_is_never_taken_off_silently(name, cells, expected, note):
    table = read(f"{name};y\n" + "".join(f"{cell};1\n" for cell in cells), header_row=1)
    np.testing.assert_array_equal(table.column(name).values, expected)
    assert [note in said for said in table.notes] == [True] * bool(note)


def test_every_digit_survives():
    numbers = np.random.default_rng(0).lognormal(sigma=20, size=15_000).tolist()
    text = "y\n" + "\n".join(map(repr, numbers))
    assert read(text).columns[0].values.tolist() == numbers
    assert read(text.replace(".", ","), separator="tab").columns[0].values.tolist() == numbers


def test_one_column_with_decimal_commas():
    assert values(read("y\n1,5\n2,25\n3\n")) == [[1.5], [2.25], [3]]


def test_other_columns_settle_a_thousands_mark_and_say_so():
    table = read("a;b\n1.234;0,5\n987;1,5\n")
    assert values(table) == [[1234, 0.5], [987, 1.5]]
    assert "'1.234' in row 2, column 'a', was read as 1234" in table.notes[0]


def test_a_decimal_mark_that_first_appears_far_down_is_found():
    assert read("a\tb\n" + "1\t2\n" * 6000 + "1,5\t2\n").column("a").values[-1] == 1.5


def test_an_open_decimal_mark_is_a_doubt_until_it_is_given():
    text = "a\tb\n7\t1\n1,234\t2\n"
    assert "'1,234' in row 3, column 'a', may mean 1.234 or 1234" in read(text).column("a").doubt
    assert values(read(text, decimal="comma"))[1] == [1.234, 2]
    assert values(read(text, decimal="point"))[1] == [1234, 2]


def test_other_encodings_are_named_as_the_cause_and_can_be_chosen():
    content = "Давление;y\n1;2\n".encode("cp1251")
    with pytest.raises(Ambiguous, match="encoding"):
        read_table(content).column("Давление")
    assert read_table(content, Reading(encoding="cp1251")).names == ("Давление", "y")
    with pytest.raises(Ambiguous, match="encoding"):
        read_table(CLEAN.encode("utf-16-le"))
    assert values(read_table(CLEAN.encode("utf-16-le"), Reading(encoding="utf-16-le"))) == VALUES


def test_a_missing_header_is_asked_about():
    with pytest.raises(Ambiguous, match="Row 1 holds numbers"):
        read(BODY)
    assert read(BODY, no_header=True).names == ("x1", "x2", "x3")
    assert values(read(BODY, no_header=True)) == VALUES
    assert read("0,1,2\n" + BODY, header_row=1).names == ("0", "1", "2")


def test_names_may_be_numbers_and_the_first_row_may_be_dirty():
    assert read("400,410,y\n" + BODY).names == ("400", "410", "y")
    table = read("a,b,y\nabout 1,2,3\n" + BODY)
    assert (table.names, len(table.rows)) == (("a", "b", "y"), 6)


def test_awkward_names_are_kept_and_equal_ones_told_apart():
    table = read("lambda,N,n,rain_%,<b>x</b>,'=1+1,a,a,\n1,2,3,4,5,6,7,8,9\n")
    assert table.names == (
        "lambda",
        "N",
        "n",
        "rain_%",
        "<b>x</b>",
        "=1+1",
        "a (1)",
        "a (2)",
        "column 9",
    )
    assert [table.column(name).values[0] for name in (" LAMBDA ", "N", "n", "A (2)")] == [
        1,
        2,
        3,
        8,
    ]
    with pytest.raises(ValueError, match=r"choose from 'a \(1\)', 'a \(2\)'"):
        table.column("a")


def test_a_level_called_average_is_not_a_totals_row():
    assert len(read("q,y\naverage,1\npoor,2\npoor,7\naverage,3\n").rows) == 4


def test_unlabelled_sums_are_left_out():
    table = read("a,b\n" + "1,2\n" * 6 + "6,12\n")
    assert (len(table.rows), table.notes) == (6, ("Left out row 8 as totals below the table.",))


@pytest.mark.parametrize("second", ["\nc,d,e\n", "Größe,Temp (°C),y\n"])
def test_a_second_table_is_not_taken_for_more_rows(second):
    with pytest.raises(ValueError, match=r"Row [78] starts a second table"):
        read(CLEAN + second + BODY)


@pytest.mark.parametrize("row", [HEADER, "error,error,error", "-,n/a,?"])
def test_a_repeated_header_or_a_failed_reading_is_only_a_bad_row(row):
    assert read(f"{CLEAN}\n{row}\n{BODY}").column("y").numbers == 10


def test_a_name_in_a_skipped_row_points_to_the_header_row():
    text = "a,b,y\nfurlongs,items,apples\n" + BODY
    with pytest.raises(Ambiguous, match="stands in row 1"):
        read(text).column("Y")
    assert values(read(text, header_row=1)) == VALUES


def test_progress_follows_the_rows():
    text = ("a,b\n" + "1,2.5\n" * 45_000).encode()
    book = workbook(s=[["a", "b"], *([n, n / 7] for n in range(2_500))])
    for content, expected in ((text, [0.11, 0.56]), (book, [0.4, 0.8])):
        read_table(content, progress=(shares := []).append)
        assert shares == sorted(shares)
        assert [s for s in shares if s > 0][:3] == pytest.approx([*expected, 1], abs=0.05)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b\n", "no rows of data"),
        (b"a,b\n1,2\n3,4\n5,6\n7,8,9\n", "Row 5 has 3 cells but the header has 2"),
        (b'a,b,c\n1,2,x\n3,4,"y\n5,6,z\n7,8,z\n', "Row 3 opens a quotation mark"),
        (bytes(range(256)) * 9, "not CSV, TSV or xlsx"),
        (SAME["xlsx"][:900], "cannot be opened"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_one_sentence(content, message):
    with pytest.raises(ValueError, match=message):
        read_table(content)


def test_a_missing_file_and_a_missing_sheet_are_named(tmp_path):
    with pytest.raises(ValueError, match=r"Cannot read .*gone\.csv"):
        read_table(tmp_path / "gone.csv")
    content = workbook(first=[NAMES, *VALUES], Second=[["z"], [1]])
    assert read_table(content, sheet="second").names == ("z",)
    with pytest.raises(Ambiguous, match="the sheets are 'first', 'Second'"):
        read_table(content, sheet="third")


def test_the_stated_limits():
    limits = Limits()
    assert (limits.rows, limits.columns, limits.megabytes) == (2_000_000, 1_000, 400)


@pytest.mark.parametrize("form", ["clean", "blank rows", "title", "xlsx"])
def test_limits_hold_exactly(form):
    content = SAME[form] if isinstance(SAME[form], bytes) else SAME[form].encode()
    assert len(read_table(content, limits=Limits(rows=5, columns=3)).rows) == 5
    with pytest.raises(ValueError, match="limit of 4 rows"):
        read_table(content, limits=Limits(rows=4))
    with pytest.raises(ValueError, match="limit of 2 columns"):
        read_table(content, limits=Limits(columns=2))


def test_too_many_rows_are_refused_before_any_is_converted(monkeypatch):
    monkeypatch.delattr("core.data.reading.columns.Converter.add")
    with pytest.raises(ValueError, match="limit of 5,000 rows"):
        read_table(b"a,b\n" + b"1,2\n" * 5001, limits=Limits(rows=5000))


def test_a_workbook_counts_unpacked():
    file = io.BytesIO(SAME["xlsx"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", b" " * 2_000_000)
    assert len(file.getvalue()) < 20_000
    with pytest.raises(ValueError, match="Unpacked, the workbook is larger than the limit of 1 MB"):
        read_table(file.getvalue(), limits=Limits(megabytes=1))


def test_a_stray_cell_far_away_is_refused_rather_than_loaded():
    book = openpyxl.load_workbook(io.BytesIO(SAME["xlsx"]))
    book.active["ZZ9000"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(ValueError, match="column ZZ and row 9,000"):
        read_table(file.getvalue())


def test_cells_are_never_all_held_as_strings():
    content = b"a,b,c,d\n" + b"1.2345,2.5,30.125,4.75\n" * 150_000
    read_table(content[:100_000])  # loads pandas
    tracemalloc.start()
    read_table(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 7 * len(content)  # as strings they alone take 11 times the file


def test_a_column_remembers_its_unit_and_decimal_mark():
    table = read("m;p;c;n\n1,5 kg;12%;$3;1\n2 kg;13%;$4,5;2\n")
    assert [column.unit for column in table.columns] == ["kg", "%", "$", ""]
    assert [column.decimal for column in table.columns] == [",", "", ",", ""]


def test_the_mark_of_a_model_settles_open_cells_and_a_contradiction_is_asked():
    assert values(read_table(b"a\tb\n1.200\t1\n", expected_decimal=",")) == [[1200, 1]]
    assert values(read_table(b"a\tb\n1,200\t1\n", expected_decimal=",")) == [[1.2, 1]]
    content = b"a\tb\n1.200\t1.5\n"
    with pytest.raises(Ambiguous, match="fitted with") as asked:
        read_table(content, expected_decimal=",")
    assert asked.value.option == "decimal"
    chosen = read_table(content, Reading(decimal="point"), expected_decimal=",")
    assert values(chosen) == [[1.2, 1.5]]


def test_levels_keep_their_spelling():
    assert read("g,y\nAA,1\nAa,2\naa,3\n AA,4\n").column("g").levels(exact=True)[0] == [
        "AA",
        "Aa",
        "aa",
    ]
