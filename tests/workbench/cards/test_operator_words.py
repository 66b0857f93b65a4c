from core import Settings
from core.evolve.generation import Birth
from workbench.cards.operators.words import story


def test_a_draw_close_to_its_probability_gets_more_digits():
    birth = Birth(0, 0, "mutation", "none", "copy", 0, 0.57736, 0.57738, *[None] * 5)
    assert "draw 0.57738 ≥ p_m = 0.57736" in story(birth, Settings())
