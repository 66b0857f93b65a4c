import re

from playwright.sync_api import expect

from core.export.document import read_data


def test_a_lab_is_signed_answered_reloaded_and_handed_in(tab):
    tab.open("lesson=mu-kappa-lab")
    tab.page.get_by_role("textbox", name="Your name").fill("<b>Ada</b>")
    tab.click("Begin")
    tab.sees("step 1 of 15 · <b>Ada</b>")
    expect(tab.page.locator(".main .card")).to_have_count(2)
    expect(tab.button("Next")).to_be_disabled()
    tab.choose("Speed", "fastest")
    tab.click("Play")
    tab.at(50)
    tab.page.get_by_role("textbox", name="What is the validation error").fill("0.1")
    tab.click("Commit")
    tab.click("Next")
    expect(tab.page.locator("math msubsup")).to_be_visible()
    expect(tab.page).to_have_url(re.compile("step=2"))
    draft = tab.page.get_by_role("textbox", name="Which of the six")
    draft.press_sequentially("x5 p")

    tab.page.reload()
    tab.ready().at(50)
    expect(draft).to_have_value("x5 p")
    tab.type("Run to", 53)
    tab.at(53)
    content = tab.download(tab.button("Hand in")).decode()
    assert [reply["text"] for reply in read_data(content)["replies"]] == ["0.1"]
    assert content.count("<figure>") == 2 and f'href="{tab.url}?problem=needle' in content
