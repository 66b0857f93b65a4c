"""A presenter's keys, the bars in both type sizes, and a phone."""

import re

from playwright.sync_api import expect

from tests.browser.driving import COMPILE_MS, Tab

RUN = "problem=friedman&mu=0.02&kappa=2"


def slider(tab, name):
    return tab.page.get_by_role("slider", name=name)


def steps(tab, *keys_and_positions):
    for key, position in keys_and_positions:
        tab.page.keyboard.press(key)
        tab.at(position)


def test_a_control_keeps_its_keys_only_for_someone_who_tabbed_to_it(tab):
    sent = []
    tab.page.on("websocket", lambda socket: socket.on("framesent", lambda m: sent.append(str(m))))

    def changes():
        return sum(bool(re.search(r'"held"\W+false', message)) for message in sent)

    tab.open(RUN)
    keyboard, mu = tab.page.keyboard, slider(tab, "Mutation μ")
    box = tab.page.get_by_role("textbox", name="Mutation μ")
    steps(tab, ("ArrowRight", 1), ("PageDown", 2), ("ArrowLeft", 1), ("Home", 0))

    mu.hover()
    tab.page.mouse.down()
    track = mu.bounding_box()
    tab.page.mouse.move(track["x"] + 0.3 * track["width"], track["y"] + 5, steps=8)
    tab.page.mouse.up()
    dragged = mu.input_value()
    steps(tab, ("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1))
    assert (mu.input_value(), changes()) == (dragged, 1)

    box.click()
    keyboard.press("ArrowRight")
    steps(tab, ("PageDown", 2))
    keyboard.press("Tab")
    for _ in range(3):  # The key repeats, and the step follows before it is let go.
        keyboard.down("ArrowRight")
    steps(tab, ("PageDown", 3))
    keyboard.up("ArrowRight")
    assert (int(mu.input_value()), changes()) == (int(dragged) + 3, 2)
    expect(tab.page).to_have_url(re.compile(rf"change=3\+mu:{box.input_value()}"))
    keyboard.press("Home")
    expect(tab.page).to_have_url(re.compile(r"change=4\+mu:0\.0&"))
    keyboard.press("Enter")
    steps(tab, ("ArrowRight", 4))
    tab.type("Crossover κ", 1)
    steps(tab, ("ArrowRight", 5))

    menu = tab.page.get_by_role("combobox", name="Problem")
    menu.focus()
    steps(tab, ("PageDown", 6))
    menu.dispatch_event("pointerdown")  # A click would open the browser's own list.
    keyboard.press("s")
    steps(tab, ("ArrowRight", 7))
    for button in ("Pause", "Play"):
        keyboard.press(" ")
        expect(tab.button(button)).to_have_class("primary")
    expect(menu).to_have_value("friedman")


def test_only_pause_is_offered_until_the_page_is_there(tab):
    tab.page.goto(f"{tab.url}?problem=friedman&population=500&generation=20000")
    expect(tab.button("Play")).to_be_disabled(timeout=COMPILE_MS)
    tab.click("Pause")
    expect(tab.ready().button("Play")).to_be_enabled()


def test_large_type_enlarging_and_changing_page(tab):
    tab.open(f"{RUN}&theme=dark")
    card = tab.card("Fitness landscape")
    for type_size in (13, 17):
        for bar in ("header", ".controls"):
            assert abs(tab.page.locator(bar).bounding_box()["height"] - 3.4 * type_size) < 1
        assert card.get_by_role("heading").bounding_box()["height"] < 1.5 * type_size
        tab.page.keyboard.press("P")

    card.get_by_role("button", name="Enlarge").click()
    expect(tab.page.locator("[data-expanded]")).to_have_count(1)
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator("[data-expanded]")).to_have_count(0)

    tab.page.get_by_role("group", name="Learn").get_by_role("link").press("Enter")
    expect(tab.page.get_by_role("main", name="Lessons")).to_be_focused()
    expect(tab.page).to_have_url(re.compile("page=lessons.*&theme=dark$"))
    tab.click("Light or dark")
    expect(tab.page).to_have_url(re.compile("page=lessons.*&theme=light$"))


def test_the_bars_keep_to_one_line_on_a_small_projector(tab):
    tab.page.set_viewport_size({"width": 1024, "height": 768})
    tab.open(RUN)
    for type_size in (13, 17):
        for bar in ("header", ".controls"):
            assert tab.page.locator(bar).bounding_box()["height"] < 3.5 * type_size
        tab.page.keyboard.press("P")


def test_a_phone_scrolls_as_one_under_play(browser, server):
    tab = Tab(browser, server.url, (390, 844), is_mobile=True, has_touch=True).open(RUN)
    cards = tab.page.locator(".main .card")
    for part in (slider(tab, "Mutation μ"), slider(tab, "Crossover κ"), cards.first):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert tab.button("Save").bounding_box()["y"] == tab.button("Light or dark").bounding_box()["y"]
    expect(tab.button("More")).to_be_hidden()
    tab.click("All controls")
    expect(tab.button("More")).to_be_visible()

    tab.go("Semantic")
    plots = cards.last.locator(".chart")
    expect(plots).to_have_count(3)
    plots.last.scroll_into_view_if_needed()
    assert tab.page.evaluate("scrollY") > 844
    expect(tab.button("Play")).to_be_in_viewport(ratio=0.99)
    assert all(plot.bounding_box()["width"] > 300 for plot in plots.all())
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    tab.close()
    assert tab.faults == []
