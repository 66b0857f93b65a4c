"""Each lesson is followed from its own preset, and what it claims is measured."""

from dataclasses import replace

import numpy as np
import pytest

from core.analysis.births.phases import snapshot
from core.analysis.landscape.moves import correlation
from core.analysis.landscape.survey import survey
from core.analysis.progress import realised_rates
from core.data.problems import ProblemChoice
from core.evolve.settings import Settings
from core.kernels import records
from core.support.fields import specs
from workbench.lessons.files import Lesson, catalogue, read
from workbench.pages.catalogue import PAGE_NAME
from workbench.state import links
from workbench.state.controller import Controller

VALID = 'title = "T"\nquestion = "Q?"\ndo = "D"\nlook = "L"\n'


def started(name, seed):
    link = links.Link({**catalogue()[name].link(name).values, "seed": [str(seed)]})
    links.restore_run(controller := Controller(), link)
    assert link.problems == []
    return controller


def play_to(controller, generation):
    while controller.position < generation:
        controller.step()


def network(controller):
    play_to(controller, 60)
    best, (X, y) = controller.best, controller.data.part("train")
    unexplained = {
        locus: np.mean((best.model.submodel(locus).predict(X) - y) ** 2) / y.var()
        for locus in best.tree.nodes
    }
    lowest = [error for at, error in unexplained.items() if best.tree.subtree(at).size == 3]
    return {
        "a node on two leaves misses the waves": min(lowest) > 0.7,
        "the root follows them": unexplained[0] < 0.1,
    }


def generation(controller):
    claims = []
    for _ in range(2):
        before = controller.generation
        controller.step()
        after = controller.generation
        discarded = snapshot(before, after, "replace").beside.rank
        made_by = after.birth_records["operator"].tolist()
        trees = {member.tree for member in after.population}
        claims.append(
            [
                made_by.count(records.CROSSOVER) == made_by.count(records.MUTATION) == 10,
                sorted(discarded) == list(range(20, 40)),
                all(member.tree in trees for member in before.population[:20]),
                after.best.fitness <= before.best.fitness,
                after.child_ranks.min() < 20,
            ]
        )
    names = "10 children each way", "the worst go", "the rest stay", "no worse", "a child rises"
    return dict(zip(names, np.all(claims, axis=0), strict=True))


def mu(controller):
    play_to(controller, 80)
    earlier = controller.best.fitness
    play_to(controller, 100)
    stalled, without = controller.best.fitness, realised_rates(controller.run, 100)[0]
    controller.update(mu=0.02)
    play_to(controller, 200)
    return {
        "it stalls": stalled > 0.85 * earlier,
        "the error drops sharply": controller.best.fitness < 0.7 * stalled,
        "mutation sets in": without == 0 and realised_rates(controller.run, 200)[0] > 0.5,
    }


def kappa(controller):
    def mean_size_and_share_whole():
        play_to(controller, 5)
        return controller.generation.members["size"].mean(), realised_rates(controller.run, 5)[1]

    small, never = mean_size_and_share_whole()
    controller.reset()
    controller.update(kappa=8.0)
    large, always = mean_size_and_share_whole()
    return {"twice as large": large > 2 * small, "cut, then whole": (never, always) == (0, 1)}


def bloat(controller):
    play_to(controller, 150)
    swollen, errors = controller.best, controller.run.validation_errors()
    first_training = controller.run.history.summaries["best_mse"][0]
    controller.reset()
    controller.update(fitness="gcv")
    play_to(controller, 150)
    return {
        "75 rows": len(controller.data.train) == 75,
        "it swells": swollen.tree.size > 45,
        "training error falls": swollen.mse < first_training / 2,
        "validation error climbs": errors[-1] > 1.1 * errors.min(),
        "a gap opens": errors[-1] > 2 * swollen.mse,
        "GCV ends small": controller.best.tree.size < 20,
        "without a gap": controller.run.validation_errors()[-1] < 1.5 * controller.best.mse,
    }


def locality(controller):
    local, wild = (
        survey(controller.generation, controller.settings, name) for name in ("context", "uniform")
    )
    near, far = (correlation(each.changes.parent, each.changes.child) for each in (local, wild))
    return {
        "a child resembles its parent": near > 0.6,
        "for several moves": local.per_change.length > 5,
        "r drops toward 0": abs(far) < 0.25,
        "a move or two forgets": wild.per_change.length < 2,
    }


# Each with the settings that its reader is told to change.
FOLLOWERS = {
    network: [],
    generation: [],
    mu: ["mu"],
    kappa: ["kappa"],
    bloat: ["fitness"],
    locality: [],
}


def failures(follow, seeds):
    found = {seed: follow(started(follow.__name__, seed)) for seed in seeds}
    failed = {
        seed: [c for c, holds in claims.items() if not holds] for seed, claims in found.items()
    }
    return {seed: claims for seed, claims in failed.items() if claims}


@pytest.mark.parametrize("follow", FOLLOWERS)
def test_a_lessons_claims_hold_on_nine_of_ten_seeds(follow):
    failed = failures(follow, range(10))
    assert len(failed) <= 1, failed


@pytest.mark.parametrize(("follow", "changed"), FOLLOWERS.items())
def test_a_lesson_has_the_controls_it_needs_and_no_misspelt_setting(follow, changed):
    lesson = catalogue()[follow.__name__]
    assert set(lesson.controls) == {*changed, "seed"}
    link = lesson.link(follow.__name__)
    assert set(link.values) <= {"lesson", "page", *specs(Settings), *specs(ProblemChoice)}
    assert link.value("page", PAGE_NAME) == link.values["page"][0]


def test_a_lecturers_file_is_read_as_an_editor_saves_it(tmp_path):
    text = VALID.replace("title", "Title") + 'answer = """\n μ \n"""\ncontrols = ["MU"]\n'
    (path := tmp_path / "own.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read(path) == Lesson("T", "Q?", "D", "L", answer="μ", controls=("mu",))


@pytest.mark.parametrize("preset", ["mu=0.5", "?mu=0.5", "http://localhost:5006/?mu=0.5&lesson=x"])
def test_a_preset_may_be_a_pasted_link(preset):
    lesson = replace(catalogue()["mu"], preset=preset)
    assert lesson.link("own").values == {"mu": ["0.5"], "lesson": ["own"]}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "needs title"),
        (b"title = T", "is not TOML"),
        (VALID.encode("utf-16"), "is not TOML in UTF-8"),
        (VALID.replace('look = "L"\n', "").encode(), "needs look"),
        (VALID.replace('"D"', "3").encode(), "needs do"),
        (VALID.replace("Q?", " ").encode(), "needs question"),
        (f'{VALID}anwser = "A"'.encode(), "has 'anwser', but may only have .*answer"),
        (f"{VALID}[preset]\nmu = 1".encode(), "needs preset"),
        (f'{VALID}controls = "mu"'.encode(), "needs controls as a list"),
        (f"{VALID}controls = [1]".encode(), "needs controls as a list"),
    ],
)
def test_a_bad_file_is_refused_by_name_with_the_reason(tmp_path, content, reason):
    (path := tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(ValueError, match=rf"bad\.toml {reason}"):
        read(path)


def test_own_lessons_follow_the_built_in_ones_or_replace_them_by_name(tmp_path):
    for name in ("10-extra.TOML", "mu.toml", "notes.txt"):
        (tmp_path / name).write_text(VALID)
    lessons = catalogue((tmp_path,))
    assert list(lessons) == [*catalogue(), "extra"]
    assert lessons["mu"].title == "T"


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"cannot read the lesson .*missing\.toml"):
        catalogue((tmp_path / "missing.toml",))


def test_a_folder_without_lessons_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"no \.toml file"):
        catalogue((tmp_path,))
