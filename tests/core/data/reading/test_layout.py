"""Files whose layout once changed the numbers, and long files, which pandas converts."""

import datetime
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from core.data.options import Ambiguous, Reading
from core.data.reading.table import read_table

INPUTS = Path(__file__).parents[3] / "inputs"
ROWS = "1.5 2 5\n3 4 10\n5 6 16\n7 1 15\n"


def read(text, **reading):
    return read_table(text.encode(), Reading(**reading))


def linear(a, b):
    return 2 * a + b


@pytest.mark.parametrize(
    ("file", "names", "law", "rows"),
    [
        ("hash-header.txt", "a b y", linear, 30),
        ("row-names.txt", "a b y", linear, 30),
        ("d-exponent.txt", "a b y", linear, 30),
        ("three-row-header.tsv", "a b y", linear, 30),
        ("offline-row.csv", "a b y", linear, 30),
        ("units-row.xlsx", "speed head flow", linear, 30),
        ("labelled-header.dat", "x y", lambda x: 3 + 2 * x, 30),
        ("two-line-cell.csv", "x y", lambda x: 3 * x, 30),
        ("merged-cells.xlsx", "T b y", lambda t, b: t * b, 30),
        ("durations.xlsx", "load cycle", lambda load: 60 + 5 * load**2, 30),
        ("error-cells.csv", "speed load power", lambda speed, load: speed * load / 100, 52),
    ],
)
def test_the_numbers_of_a_file_obey_its_law(file, names, law, rows):
    table = read_table(INPUTS / file)
    numeric = [column for column in table.columns if column.kind == "number"]
    assert {column.name for column in numeric} == set(names.split())
    assert not any(column.words or column.doubt for column in numeric)
    *inputs, target = (table.column(name).values for name in names.split())
    assert np.isclose(law(*inputs), target).sum() == rows


def test_durations_are_seconds_and_say_so():
    table = read_table(INPUTS / "durations.xlsx")
    assert table.column("cycle").unit == "s"
    assert table.notes == ("Column 'cycle' holds durations, read as seconds.",)


@pytest.mark.parametrize("file", ["houses.csv", "houses-new.csv"])
def test_no_house_is_taken_for_a_total(file):
    assert len(read_table(INPUTS / file).rows) == len((INPUTS / file).read_text().split()) - 1


@pytest.mark.parametrize(
    "rows",
    [
        "good,80\npoor,160\naverage,120\n",
        "good,1\npoor,2\ngood,3\npoor,4\ngood,5\naverage,3\npoor,9\n",
        "Shell,4\nBP,5\nEsso,7\nTotal,6\n",
        "Shell,2\nBP,3\nTotal,5\nBP,7\nShell,1\nTotal,6\nBP,4\nTotal,9\nBP,1\n",
    ],
)
def test_a_label_or_a_chance_makes_no_total(rows):
    assert len(read("kind,y\n" + rows).rows) == rows.count("\n")


def test_a_total_that_does_not_add_up_is_pointed_out():
    assert "Row 4 says 'Total'" in read("k,y\na,1\nb,2\nTotal,9\n").notes[0]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("# measured on Monday\n# a b y\n# by the pump\n" + ROWS, "a b y", 4),
        ("#a b y\n# m s kg\n" + ROWS, "a b y", 4),
        ("a b y\n# pump room two\n" + ROWS, "a b y", 4),
        ("# a y\n" + ROWS, "# a y", 4),
        ("a b y\n1 1 3\noffline fault broken\n" + ROWS, "a b y", 6),
        ("site,y\nnorth,kaputt\nsouth,1\nnorth,2\nsouth,3\n", "site y", 3),
        ("Operator,Smith\nt,V\n1,2\n3,4\n", "t V", 2),
        ("Operator,Smith\ntime,error\n1,2\n3,4\n", "time error", 2),
        ("id,y\n#1,5\n#2,6\n# checked, 2\n#3,7\n", "id y", 3),
        ("%fat,y\n1,5\n#N/A,6\n2,7\n", "%fat y", 3),
        ("room\ta\ty\nHall 1\t1\t2\nHall 2\t3\t4\n", "room a y", 2),
        ('y,note\n1,"two\n# lines"\n2,5" pipe\n3,x\n', "y note", 3),
    ],
)
def test_the_names_and_the_rows_are_found(text, names, rows):
    table = read(text)
    assert (table.names, len(table.rows)) == (tuple(names.split()), rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# measured on Monday\n" + ROWS, "Row 2 holds numbers"),
        ("# a b y\n# pump room two\n" + ROWS, "comment in row 1 or in row 2"),
        ("flow rate head y\n" + ROWS, "header in row 1 has 4 words"),
        ("1 2 4\noffline offline offline\n" + ROWS, "Row 1 holds numbers"),
        ("a,y\n1,2,5\n2,3,5\n3,4,5\n", "Row 2 has 3 cells"),
    ],
)
def test_names_that_may_not_be_over_their_columns_are_asked_about(text, message):
    with pytest.raises(Ambiguous, match=message):
        read(text)


def test_a_name_is_found_with_or_without_its_comment_mark():
    assert read("# a,y\n1,2\n").column("# a").name == "a"


def test_ditto_marks_do_not_swallow_a_row():
    with pytest.raises(ValueError, match="Row 3 opens a quotation mark"):
        read('a,b,c\n1,2,x\n3,4,"\n5,6,"\n7,8,z\n')


def test_cells_between_spaces_never_move_to_fill_a_gap():
    table = read("a b y\n" + ROWS + "9   20\n")
    assert table.column("b").values.tolist() == [2, 4, 6, 1]
    assert "Left out row 6 with too few cells" in table.notes[0]


def test_spellings_of_a_blank_are_blank_in_any_column_and_keep_their_row():
    table = read("g,y\nred,1\nn/a,NA\n-,#N/A\nNa,2\nnone,3\n")
    assert table.column("g").levels()[1].tolist() == [0, -1, -1, 1, 2]
    np.testing.assert_array_equal(table.column("y").values, [1, np.nan, np.nan, 2, 3])


def test_a_semicolon_does_not_settle_the_decimal_mark():
    assert "may mean 4.327 or 4327" in read("a;y\n4,327;1\n5;2\n").column("a").doubt
    settled = read("a;y\n4,327;1,5\n5;2\n").column("a")
    assert (settled.values[0], settled.doubt) == (4.327, "")


def test_another_currency_is_not_a_number():
    np.testing.assert_array_equal(read("p\n$3\n€4\n$5\n").columns[0].values, [3, np.nan, 5])


@pytest.mark.slow
@pytest.mark.parametrize(("separator", "mark"), [",.", ";,", ";.", "\t,", " .", "|."])
def test_cells_far_down_a_long_file_read_as_they_do_at_its_top(separator, mark):
    cells = ["1.5", "-2e3", "error", "n/a", "TRUE", "1_0", "inf", "0x1A", "(2)", "7", "1\0", "+.5"]
    cells += ["9" * 25, "1.5D+01", '"4.25"', "1e999", "0.1234567890123456789"]
    row = separator.join(cell.replace(".", mark) for cell in cells)
    header = separator.join(f"c{at}" for at in range(len(cells)))
    plain = separator.join([f"0{mark}5"] * len(cells))
    top = read(f"{header}\n{plain}\n{plain}\n{row}\n")
    for filling in ([plain] * 700, [plain] * 10 + [row] * 690):
        far = read("\n".join([header, *filling, "", "# note", row]), header_row=1)
        assert far.rows[-1] == 704
        np.testing.assert_array_equal(
            [column.values[-1] for column in far.columns], [c.values[-1] for c in top.columns]
        )


def test_a_long_file_keeps_its_checks():
    start = "a\tb\n" + "1\t2\n" * 6_000
    with pytest.raises(Ambiguous, match="Row 6002 has 4 cells"):
        read(start + "1\t2\t\t3\n")
    assert read(start + "1\n").column("b").numbers == 6_000
    assert "row 6002" in read(start.replace("\t", ";") + "1.234;2\n").column("a").doubt
    assert "both decimal marks" in read(start + "1.234\t2\n" * 20_000 + "1,5\t2\n").columns[0].doubt


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_merged_cells_are_filled_down_wherever_the_table_stands():
    sheet = (book := openpyxl.Workbook()).active
    for row in ([], ["Title"], ["T", "y"], [20, 1], [None, 2], [None, 3], [25, 4]):
        sheet.append([None, None, *row])
    sheet.merge_cells("C2:D2")
    sheet.merge_cells("C4:C5")
    np.testing.assert_array_equal(read_table(saved(book)).column("T").values, [20, 20, np.nan, 25])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b't="n"><v>1</v>', b't="s"><v>99</v>'),
        (b"<v>1</v>", b"<v>x</v>"),
        (b"<v>45322</v>", b"<v>-1e300</v>"),
        (b"</sheetData>", b""),
    ],
)
def test_a_damaged_sheet_gets_one_sentence(old, new):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["a", "d"], [1, datetime.date(2024, 1, 31)]):
        sheet.append(row)
    source, file = zipfile.ZipFile(io.BytesIO(saved(book))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(old, new))
    with pytest.raises(ValueError, match="damaged"):
        read_table(file.getvalue())
