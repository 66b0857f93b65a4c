import pytest

from core import Settings, Tree, tree_distance
from core.analysis.births.ancestry import ancestry
from core.analysis.births.generators import Sample
from core.data.problems import ProblemChoice
from core.model.tree import FIGURE_2_1
from tests.workbench.pages.sections import cards_of, is_blank, on_friedman
from tests.workbench.settling import opened
from workbench.cards.operators.ancestry import Ancestry
from workbench.cards.operators.births import BirthTrees, OutputChange
from workbench.cards.operators.generators import DrawnShapes, DrawnSizes, GeneratorTable
from workbench.cards.operators.sandbox import SandboxFit, SandboxTrees
from workbench.state.links import Link
from workbench.state.operators.births import Births
from workbench.state.operators.generators import Generators
from workbench.state.operators.sandbox import Sandbox


@pytest.fixture
def workspace():
    return on_friedman()


@pytest.fixture
def page(workspace):
    return opened(workspace, "operators")


def test_a_birth_is_shown_as_recorded_and_goes_with_its_run(workspace, page):
    controller, run = workspace.controller, workspace.controller.run
    workspace.get(Births).choose((6, 0))
    cards, birth = cards_of(workspace, page, "births"), run.current.birth(0)
    parent, mate = map(run.at(5).individual, (birth.parent, birth.mate))
    family = parent, run.current.individual(birth.child), mate
    assert cards[BirthTrees].table()["tree"] == [str(each.tree) for each in family]
    assert cards[BirthTrees].table()["fitness"] == pytest.approx([each.fitness for each in family])
    born = [born for born, _ in ancestry(run, run.best, 40)]
    assert cards[Ancestry].table()["generation of birth"] == born
    assert not is_blank(cards[OutputChange])

    controller.choose(ProblemChoice(problem="curve"))
    page.draw()
    assert is_blank(cards[Ancestry]) and is_blank(cards[OutputChange])
    cards_of(workspace, page, "births")
    assert cards[BirthTrees].table()["tree"] == [
        None,
        str(controller.best.tree).replace("x1", "x"),
        None,
    ]
    assert cards[Ancestry].table()["born by"] == ["random creation"]


def test_picking_the_same_tree_again_opens_its_birth_again(workspace, page):
    controller, births = workspace.controller, workspace.get(Births)
    best = controller.best
    for _ in range(2):
        births.choose((1, 0))
        cards_of(workspace, page, "sandbox")
        controller.picked = best
        page.draw()
        assert page.state.section == "births"
        birth = cards_of(workspace, page, "births")[BirthTrees].table()
        assert birth["tree"][1] == str(best.tree)
        assert births.task.value.generation.number == best.born


def test_the_sandbox_varies_and_fits_on_the_present_data(workspace, page):
    controller = workspace.controller
    workspace.get(Sandbox).operator = "context delete"
    cards, child = cards_of(workspace, page, "sandbox"), Tree.parse("p8(p7(x2,x3),p2(x7,x5))")
    table = cards[SandboxTrees].table()
    assert table["tree"][:2] == [str(FIGURE_2_1), str(child)]
    assert table["tree distance from A"][1] == tree_distance(FIGURE_2_1, child) == 2
    scores = controller.generation.evaluator.score([FIGURE_2_1, child], controller.settings)
    assert table["fitness"][:2] == pytest.approx(scores["fitness"])

    controller.choose(ProblemChoice(problem="curve"))
    page.draw()
    assert is_blank(cards[SandboxTrees]) and is_blank(cards[SandboxFit])
    cards_of(workspace, page, "sandbox")
    table = cards[SandboxTrees].table()
    assert table["tree"][0] == "p8(p7(x,x),p4(p2(x,x),x))" and None not in table["fitness"]
    page.state.enter("a", str(FIGURE_2_1))
    assert cards_of(workspace, page, "sandbox")[SandboxTrees].table()["fitness"][0] is None


def test_the_generators_are_sampled_anew_for_other_settings(workspace, page):
    cards = cards_of(workspace, page, "generators")
    sizes, grown = cards[DrawnSizes].table(), Sample.draw("grow", Settings(max_size=63), 10_000)
    assert sizes["Full"].tolist() == [10_000 * (size == 15) for size in sizes["Size"]]
    assert sizes["Grow"][: len(grown.sizes[3::2])].tolist() == grown.sizes[3::2].tolist()
    assert cards[DrawnShapes].table()["Shape"].tolist() == list(range(1, 15))

    generators = workspace.get(Generators)
    generators.parameters["initial_depth"] = 2
    page.draw()
    generators.task.cancel()
    assert all(is_blank(cards[card]) for card in (DrawnSizes, DrawnShapes, GeneratorTable))


@pytest.mark.parametrize(("section", "problems"), [("choices", 0), ("nonsense", 1)])
def test_a_link_to_the_former_choices_section_opens_births_quietly(page, section, problems):
    link = Link({"operators.section": [section], "operators.a": ["p1(x1,x2)"]})
    page.state.restore(link)
    assert page.state.link() == [("operators.a", "p1(x1,x2)")]
    assert len(link.problems) == problems
