"""From a user's file, through the Data and Model pages, to a formula that runs elsewhere."""

import io
import re

import ironcalc
import numpy as np
import openpyxl
import pandas as pd
from playwright.sync_api import expect

from core.export import LANGUAGES, file_content
from core.model import model_file

RANDOM = np.random.default_rng(0)
A, B, NOISE = RANDOM.uniform(1, 5, (3, 200)).round(3)
PUMP = pd.DataFrame({"flow": 3 + 2 * A * B, "speed": A, "valve": B, "remark": A.astype(str) + "?"})
AWKWARD = ["lambda", "N", "Temp (°C)", "rain_%", "<b>x</b>", "=1+1", "a", "a"]
SHOWN = [*AWKWARD[:-2], "a (1)", "a (2)"]


def give(tab, name, content, card="Your table"):
    content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
    buffer = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": buffer}
    tab.card(card).locator("input[type=file]").set_input_files(file)


def find_formula(tab):
    tab.sees("Ready:")
    tab.click("Find a formula")
    expect(tab.button("Python")).to_be_enabled(timeout=400_000)


def saved_predictions(tab):
    return pd.read_csv(io.BytesIO(tab.download(tab.button("Save predictions"))))


def test_a_workbook_becomes_a_formula_whose_downloads_predict_a_second_file(tab, tmp_path):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.DataFrame({"Trial": ["7"]}).to_excel(writer, sheet_name="Cover", index=False)
        gaps = PUMP.assign(valve=PUMP.valve.mask(PUMP.index == 3))
        gaps.to_excel(writer, sheet_name="Runs", index=False, startrow=2)
    tab.open("page=data")
    give(tab, "pump.xlsx", book.getvalue())
    tab.sees("Ready: 'valve' from 2 inputs")
    tab.choose("Target", "flow")
    tab.sees("Ready: 'flow' from 2 inputs. Rows, split at random: 119 training")
    expect(tab.card("Notes")).to_contain_text(re.compile("'remark' is not used.*\n.*row 7"))
    find_formula(tab)
    formula = tab.card(re.compile("^Formula"))
    expect(formula).to_contain_text("flow = 3 + 2·speed·valve")
    expect(tab.card("Against the baselines").get_by_role("row")).to_have_count(5)
    tab.sees("The formula uses 2 of 2 inputs")
    expect(tab.card("Network")).to_contain_text("a law that was found directly")

    second = "VALVE;Speed\r\n2,5;2\r\n;3\r\n2;50\r\n".encode("utf-16")
    give(tab, "new.csv", second, "Predict new rows")
    tab.sees("new.csv: predicted 2 of 3 rows")
    saved = saved_predictions(tab)
    assert saved.guarded.tolist() == [0, 0, 0]  # a law is not clipped
    predicted, rows = saved["flow (predicted)"].dropna(), [[2, 2.5], [50, 2]]

    model, _ = model_file.from_json(tab.download(tab.button("Model file")))
    files = {name: tab.download(tab.button(kind.label)) for name, kind in LANGUAGES.items()}
    exec(files["python"], module := {})
    np.testing.assert_allclose(module["predict"](rows), predicted, rtol=1e-9)
    (tmp_path / "model.xlsx").write_bytes(files.pop("excel"))
    sheet = ironcalc.load_from_xlsx(str(tmp_path / "model.xlsx"), "en", "UTC")
    for column, value in enumerate(rows[1], 1):
        sheet.update_cell_with_number(0, 2, column, value)
    sheet.evaluate()
    np.testing.assert_allclose(sheet.get_cell_value(0, 2, 3), predicted[2], rtol=1e-9)
    assert files == {name: file_content(model, name) for name in files}

    cells = tab.card("Predict new rows").get_by_role("cell", name="203", exact=True)
    expect(cells).to_have_count(3)  # An exact law has an interval of no width.

    give(tab, "wrong.csv", "a,b\n1,2\n", "Predict new rows")
    tab.sees("wrong.csv: There is no column")
    tab.go("Data")
    give(tab, "ragged.csv", "a,y\n1,2\n3,4\n5,6\n7,8,9\n")
    tab.sees("ragged.csv: Row 5 has 3 cells")
    tab.click("Find a formula")
    tab.sees("new.csv: predicted 2 of 3 rows")

    tab.card("Try inputs").get_by_label("speed value").fill("50")
    tab.card("Try inputs").get_by_label("valve value").fill("2")
    tab.page.keyboard.press("Enter")
    expect(tab.card("Try inputs")).to_contain_text("flow = 203")
    assert b"pnn-workbench fit pump.xlsx --target flow" in tab.download(tab.button("Report"))

    tab.card("Size against error").get_by_role("row").nth(1).click()  # the mean alone
    expect(formula.get_by_role("heading")).to_have_text("Formula with 1 weight")
    tab.sees("no better than the mean")
    tab.click("Recommended")
    expect(formula).to_contain_text("flow = 3 + 2·speed·valve")


def test_a_row_far_beyond_a_network_gets_a_number_only_without_the_guard(tab):
    tab.open("page=model&problem=curve")
    tab.click("More about the search")
    tab.type("Generations", 10)  # In a time limit, a busy machine may get no further than a law.
    tab.go("Data")
    creased = np.abs(A + B - 6) + np.abs(A - B)  # No closed formula imitates it.
    give(tab, "curved.csv", pd.DataFrame({"a": A, "b": B, "y": creased + 0.05 * NOISE}))
    find_formula(tab)
    tab.card("Network").locator("g.node").first.click()
    expect(tab.card("Network")).to_contain_text("y = ")
    give(tab, "new.csv", "a,b\n2,2\n8,2\n", "Predict new rows")
    tab.sees("predicted 1 of 2 rows")
    tab.sees("No prediction for row 3: 'a' is far outside its training range")
    tab.page.get_by_role("checkbox", name="Guard against blow-up").uncheck()
    tab.sees("predicted 2 of 2 rows")


def test_a_file_that_cannot_be_used_leaves_the_run_as_it_was(tab):
    tab.open("page=data&problem=sunspots&generation=3")
    for name, content, cause in [
        ("wide.csv", ("1," * 1000 + "1\n") * 3, "limit of 1,000 columns"),
        ("cut.xlsx", b"PK\x03\x04", "cut off or damaged"),
        ("ragged.csv", "a,y\n1,2\n3,4\n5,6\n7,8,9\n", "Row 5 has 3 cells"),
        ("open.tsv", "a\ty\n" + "".join(f"1,{200 + n}\t{n}\n" for n in range(20)), "1.2 or 1200"),
    ]:
        give(tab, name, content)
        tab.sees(re.compile(f"{name}: .*{cause}.* The run stays on 'Yearly sunspots'"))
    expect(tab.button("Find a formula")).to_be_disabled()
    tab.go("Evolve")
    tab.at(3)
    tab.go("Data")
    tab.choose("Decimal mark", "Point")
    tab.sees("Ready: 'y' from 1 input")
    tab.click("Watch it evolve")
    tab.at(0)


def test_a_series_of_several_megabytes_arrives_whole_and_is_split_in_order(tab):
    tab.open("page=data")
    wave = pd.DataFrame({"remark": [f"{n:>0400}!" for n in range(6000)]})
    give(tab, "wave.csv", wave.assign(level=np.sin(0.7 * wave.index)))
    tab.sees("wave: 6,000 rows, 2 columns")
    tab.sees("lags make inputs")
    tab.type("Lags", 2)
    tab.sees("from 2 inputs. Rows, split in order: 3,598 training, 1,200 validation, 1,200 test")


def test_on_noise_neither_a_search_nor_the_evolve_run_beats_the_mean(tab):
    tab.open("page=data")
    give(tab, "noise.csv", pd.DataFrame({"a": A, "b": B, "y": NOISE}))
    find_formula(tab)
    tab.sees("no better than the mean")
    tab.click("Use the Evolve run")
    tab.sees("From generation 0 of the Evolve run")
    expect(tab.button("Python")).to_be_enabled()
    tab.sees("no better than the mean")


def test_names_stay_text_on_every_page_and_in_saved_files(tab):
    X = np.random.default_rng(1).normal(size=(200, len(AWKWARD)))
    table = pd.DataFrame(X, columns=AWKWARD)
    table["=<i>y</i>"] = X.sum(axis=1) + 9 * X[:, 4] + 5 * X[:, 5]
    markup = tab.page.locator("b:text-is('x'), i:text-is('y')")
    tab.open("page=data")
    give(tab, "<b>x</b>.csv", table)
    heads = tab.card("200 rows").get_by_role("columnheader")
    expect(heads).to_have_text(["Row", "Use", *SHOWN, "=<i>y</i>"])
    assert markup.count() == 0

    find_formula(tab)
    expect(tab.card(re.compile("^Formula"))).to_contain_text("[=<i>y</i>] = ")
    tab.choose("Input", "=1+1")
    chart = tab.card("Importance").locator(".bk-Plot")
    chart.hover(position={"x": 130, "y": 14})
    expect(tab.page.locator(".bk-tooltip-row-value")).to_have_text("<b>x</b>")
    assert markup.count() == 0
    header = openpyxl.load_workbook(io.BytesIO(tab.download(tab.button("Excel"))))["Model"][1]
    assert [(cell.value, cell.data_type) for cell in header[:8]] == [(n, "s") for n in SHOWN]
    give(tab, "again.csv", table, "Predict new rows")
    tab.sees("predicted 200 of 200 rows")
    tab.type("Page of 50 rows", 4)
    last = tab.card("Predict new rows").get_by_role("cell", name="201", exact=True)
    last.scroll_into_view_if_needed()
    expect(last).to_be_in_viewport()
    assert saved_predictions(tab).columns[1] == "'=<i>y</i> (predicted)"

    for page in ("Evolve", "Timeline", "Operators", "Landscape"):
        tab.go(page)
        if page == "Evolve":
            tab.click("Step")
            tab.at(1)
        expect(tab.page.locator("svg text, bdi", has_text="<b>x</b>").first).to_be_visible()
        assert markup.count() == 0
