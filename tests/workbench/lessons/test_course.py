"""Following a lesson, and the `stop` and `cards` of a link."""

from pathlib import Path

import pytest

from tests.workbench.lessons.student import Student
from workbench.lessons.files import catalogue
from workbench.pages.catalogue import PAGES, declared_page
from workbench.pages.page import rearranged
from workbench.state.race.assumptions import ALL_HOLD
from workbench.state.slider_trial import SliderTrial

HERE = Path(__file__).parent
OWN = {"lessons": (HERE / "steps-1.toml",)}
SMALL = "problem=curve&rows=40&population=8"


@pytest.mark.slow
def test_steps_show_their_own_cards_and_wait_for_a_reply_that_survives_a_reload():
    student = Student("lesson=steps-1", key="ab" * 16, **OWN)
    assert (student.cards, student.controls) == (["Convergence", "Sizes"], {"tournament"})
    assert student.controller.choice.problem == "curve"
    assert "Now play" not in student.received and "Answer" not in student.received
    student.click("Next")
    student.commit("Neither")
    assert "step 1 of 3" in student.received and "Choose one" in student.notices[-1]

    student.commit("Copies")
    student.commit(r"$\mu$ rises")
    student.order("play")
    student = student.reloaded()
    assert student.widgets("question")[0].state["given"] == "Copies"
    assert "Now play" in student.received and student.controller.position == 4

    student.click("Next")
    assert (student.cards, student.controls) == (["Best network"], {"mu"})
    assert student.controller.position == 4
    student.order("play")
    assert student.controller.position == 7
    student.commit("many")
    assert "Type a number" in student.notices[-1]
    student.commit("5,0")

    student.click("Next")
    assert (student.cards, student.controls) == (["Function"], {"k"})
    assert ALL_HOLD not in student.received
    student.commit("Because.")
    student.order("play")
    assert ALL_HOLD in student.received and student.actions.player.position == 3
    student.click("Previous")
    assert student.cards == ["Best network"] and '"5,0"' in student.received


def test_a_sliders_verdict_waits_for_the_reply(monkeypatch):
    judged = []
    monkeypatch.setattr(SliderTrial, "_compare", lambda *question: judged.append(question))
    student = Student("lesson=mu&step=2")
    student.set("mu", "0.02")
    assert judged == []
    student.commit("Little")
    assert len(judged) == 1


@pytest.mark.slow
def test_a_lesson_restricts_only_its_own_page_and_leaving_gives_all_back():
    student = Student(f"{SMALL}&stop=9", **OWN)
    everything = student.cards, student.controls
    student.go("lessons")
    student.click(f"Start lesson {len(catalogue()) + 1}")
    student.go("timeline")
    assert student.controls == everything[1] and "Is the difference luck?" in student.cards
    student.click("Back to the lesson")
    assert student.controls == {"tournament"}
    student.click("Leave")
    student.go("evolve")
    assert (student.cards, student.controls) == everything


@pytest.mark.slow
def test_a_link_to_a_lesson_starts_it_and_one_with_a_run_keeps_that():
    student = Student("lesson=sphere")
    assert student.actions.page == "semantic" and student.actions.player.settings.in_plane
    student = Student(f"lesson=mu&step=2&{SMALL}&generation=2")
    assert (student.controller.choice.problem, student.controller.position) == ("curve", 2)
    assert "step 2 of 2" in student.received


def test_a_lesson_of_the_release_is_shown_as_plain_text_with_every_card():
    student = Student("lesson=mu", lessons=(HERE / "lessons-0.1.0",))
    assert (student.controller.choice.problem, student.notices) == ("friedman", [])
    assert (len(student.cards), student.controls) == (6, {"mu", "seed"})
    assert "Do: With μ at 0, play" in student.received and "Answer" in student.received


def test_a_link_stops_play_and_shows_only_its_cards():
    student = Student(f"{SMALL}&stop=5&cards=Sizes,best-network,nonsense")
    assert student.cards == ["Sizes", "Best network"] and "no card nonsense" in student.notices[0]
    student.order("play")
    assert student.controller.length == 5
    assert student.actions.address[-2:] == [("stop", "5"), ("cards", "sizes,best-network")]
    for typed, position in (("12", 12), ("3", 3), ("-1", 3), ("", 3)):
        student.order("stop", typed)
        assert student.controller.position == position
    assert "Run to must be a whole number" in student.notices[-1]
    student.click("Show all cards")
    assert len(student.cards) == 6 and student.actions.address[-1] == ("generation", "3")


def test_cards_keep_the_names_that_links_and_lessons_know_them_by():
    for line in (HERE / "card-names.txt").read_text(encoding="utf-8").splitlines():
        page, card = line.split()
        assert card in declared_page(page).card_names


@pytest.mark.parametrize("name", PAGES)
def test_any_choice_of_cards_fills_its_rows_and_each_has_its_own_name(name):
    page = declared_page(name)
    for section in ["", *page.sections]:
        places = page.places(section)
        assert len({place.view.name() for place in places}) == len(places)
        for chosen in (places[::2], places[1::3], places[::-1]):
            assert sum(place.span for place in rearranged(chosen)) % 12 == 0
