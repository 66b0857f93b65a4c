import pytest

from core.tuning.sweep import KAPPAS, MUS
from workbench.state.controller import Controller
from workbench.state.links import Link
from workbench.state.tune.plan import Plan, read_axis, spell_axis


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


def restored(query):
    plan = Plan(Controller())
    plan.restore(Link({key: [value] for key, value in query}))
    return plan


@pytest.mark.parametrize(("name", "value"), [("seeds", 3), ("mu", "0 1"), ("study", "compare")])
def test_a_plan_comes_back_from_its_link(name, value):
    plan = Plan(Controller())
    assert plan.link() == []
    plan.change(name, value)
    twin = restored(plan.link())
    assert (twin.values, twin.axes, twin.arms) == (plan.values, plan.axes, plan.arms)


def test_a_link_of_the_first_release_keeps_the_axes_that_it_left_out():
    assert restored([("tune.seeds", "20")]).axes == {"mu": MUS, "kappa": KAPPAS}


def test_a_link_without_a_plan_leaves_the_opening_map():
    assert restored([("page", "evolve")]).link() == []
