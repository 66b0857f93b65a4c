import pytest

from workbench.cards.tune.plan import read_axis, spell_axis


@pytest.mark.parametrize(
    "text", ["0 0.5 1", "1, 0.5, 0", "0,0.5,1", "0; 0,5; 1", " 0  0,5 1, ", "0 5e-1 1 1"]
)
def test_values_are_read_as_people_type_them(text):
    assert read_axis("kappa", text) == (0, 0.5, 1)


@pytest.mark.parametrize("text", ["", " ; ", "1 two", "nan", "-1", "33"])
def test_what_is_no_list_of_values_is_refused_by_name(text):
    with pytest.raises(ValueError, match=r"^kappa "):
        read_axis("kappa", text)


def test_spelt_values_come_back_exactly():
    values = 0.0, 1e-300, 1e-5, 0.00012345678901234567, 0.002, 1 / 3, 1.0
    assert read_axis("mu", spell_axis(values)) == values
