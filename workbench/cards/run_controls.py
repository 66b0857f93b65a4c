"""The sidebar that steers the run: its problem, μ and κ, and the other settings."""

from dataclasses import replace
from typing import Any

from core.data.dataset import Dataset
from core.data.problems import PROBLEMS, ProblemChoice
from core.evolve.settings import Settings
from core.support.fields import SEED, specs
from workbench.cards.card import View
from workbench.lessons.course import Course
from workbench.state import links
from workbench.state.actions import Actions
from workbench.state.controller import STRUCTURAL, Controller
from workbench.state.slider_trial import SliderTrial
from workbench.widgets import Buttons, Form, More, Text

OWN = "own"
SLIDERS = ("mu", "kappa")
EARLIER = "Earlier runs"
EXAMPLE_SIZE = 15


class RunControls(View):
    """Drawn after every action, since a form must take back a value that was refused."""

    period = 8

    def __init__(
        self, controller: Controller, actions: Actions, trial: SliderTrial, course: Course
    ) -> None:
        self._controller, self._actions, self._trial = controller, actions, trial
        self._course = course
        self._held: dict[str, Any] = {}  # the value under a slider that is not yet let go
        self._problem = Form({"problem": specs(ProblemChoice)["problem"]}, self._choose)
        self._advice = Text()
        rows = {name: specs(ProblemChoice)[name] for name in ("rows", "noise")}
        self._rows, self._credit = (
            Form(rows | {"seed": SEED}, self._choose, on_drag=lambda *_: None),
            Text(kind="caption"),
        )
        sliders = {name: specs(Settings)[name] for name in SLIDERS}
        self._sliders = Form(sliders, self._steer, on_drag=self._held.__setitem__)
        others = {name: spec for name, spec in specs(Settings).items() if name not in SLIDERS}
        for name in STRUCTURAL:
            restarts = f"{others[name].help} A change starts the run again."
            others[name] = replace(others[name], help=restarts)
        options = controller.options
        others["population"] = replace(others["population"], high=options.population, log_from=4)
        self._others = Form(others, self._steer)
        self._earlier = Buttons({EARLIER: lambda: actions.open("timeline")})
        super().__init__(
            self._problem,
            self._advice,
            self._sliders,
            More("Data and seed", self._credit, self._rows),
            More("More", self._others),
            self._earlier,
        )

    def draw(self) -> None:
        controller, settings = self._controller, self._controller.settings
        self._draw_problem(controller.choice, controller.data)
        sliders = {name: specs(Settings)[name] for name in SLIDERS}
        # From √(size cap) on, every parent is kept whole.
        reach = max(settings.kappa, round(settings.max_size**0.5 + 0.05, 1))
        self._sliders.set_fields(sliders | {"kappa": replace(sliders["kappa"], high=reach)})
        self._sliders.show(settings)
        self._sliders.put(notes=_meanings(replace(settings, **self._held)))
        self._earlier.put(labels=[EARLIER] * bool(controller.runs.kept and not self._in_lesson))
        self._others.show(settings, hidden=_without_effect(settings))

    @property
    def _in_lesson(self) -> bool:
        return self._course.current is not None and not self._course.is_away

    def _draw_problem(self, choice: ProblemChoice | None, data: Dataset) -> None:
        fields = {"problem": specs(ProblemChoice)["problem"]}
        if choice is None:
            choices = {OWN: data.title or "Your data", **(fields["problem"].choices or {})}
            fields["problem"] = replace(fields["problem"], choices=choices)
        self._problem.set_fields(fields)
        synthetic = choice is not None and PROBLEMS[choice.problem].synthetic
        values = (vars(choice) if choice else {"problem": OWN}) | {"seed": self._controller.seed}
        self._problem.show(values)
        self._rows.show(values, hidden=() if synthetic else ("rows", "noise"))
        self._credit.show(data.credit)
        advice = PROBLEMS[choice.problem].advice if choice else links.NOT_IN_LINK
        self._advice.show("" if self._in_lesson else advice, "info" if choice else "caption")

    def _choose(self, name: str, value: Any) -> None:
        controller = self._controller

        def choose() -> None:
            if name == "problem":
                controller.open_problem(value)
            elif controller.choice:
                controller.choose(replace(controller.choice, **{name: value}))

        if name == "seed":
            self._actions.do(lambda: controller.reset(value), key=name)
        elif value != OWN:
            self._actions.do(choose, slow=True, key=name)

    def _steer(self, name: str, value: Any) -> None:
        self._held.clear()
        if name in SLIDERS:
            self._actions.do(lambda: self._trial.move(name, value), key=name)
        else:
            slow = name in STRUCTURAL
            self._actions.do(lambda: self._controller.update(**{name: value}), slow=slow, key=name)


def _meanings(settings: Settings) -> dict[str, str]:
    """Eqs. 2.3 and 2.4 for one size."""
    size = min(EXAMPLE_SIZE, settings.max_size - 1 | 1)
    mutates, whole = min(1, settings.mu * size**2), min(1, settings.kappa / size**0.5)
    whole = 1 - whole if settings.kappa_cuts else whole
    return {
        "mu": f"A tree of size {size} mutates {_often(mutates)}.",
        "kappa": f"A parent of size {size} is used whole, not cut, {_often(whole)}.",
    }


def _often(chance: float) -> str:
    return f"{100 * chance:.{3 if chance > 0.99 else 2}g}% of the time"


def _without_effect(settings: Settings) -> set[str]:
    used = {
        "tournament": settings.selection == "tournament",
        "truncation": settings.selection == "truncation",
        "replacement_rate": settings.mutation == "replacement" or settings.replace_after_crossover,
        "initial_depth": settings.creation in ("ramped", "grow", "full", "prototype"),
        "initial_size": settings.creation in ("modified_grow", "bijection", "grammar"),
        "branch_probability": settings.creation == "prototype",
    }
    return {name for name, is_used in used.items() if not is_used}
