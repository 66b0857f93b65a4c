from workbench.server.outline import Outline
from workbench.server.warm import Warming
from workbench.web.widget import Widget


def shown(outline, engine, kind, name):
    return [w.state[name] for w in outline.draw(engine).select(Widget) if w.kind == kind]


def test_a_page_shows_its_cards_during_the_compile_and_can_be_turned():
    outline, engine = Outline({"seed": ["3"], "page": ["no such"]}), Warming()
    engine.share = 0.5
    assert shown(outline, engine, "heading", "title")[:2] == ["Best network", "Convergence"]
    assert shown(outline, engine, "progress", "share") == [0.5]
    outline.draw(engine).objects[0].receive("tune")
    assert shown(outline, engine, "heading", "title")[0] == "μ × κ map"
    assert outline.query == {"seed": ["3"], "page": ["tune"]}


def test_a_failed_compile_is_told():
    outline, engine = Outline({}), Warming()
    engine.error = OSError("disk full")
    assert "The engine did not compile: disk full" in shown(outline, engine, "text", "text")
    assert shown(outline, engine, "progress", "running") == [False]
