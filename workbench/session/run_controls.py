"""The sidebar that steers the run: its problem, μ and κ, the other settings, and its file."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from core.data.problems import PROBLEMS, ProblemChoice
from core.fields import SEED, specs
from core.settings import Settings
from workbench import links, saved_runs
from workbench.controller import STRUCTURAL
from workbench.session.in_turn import InTurn
from workbench.views.rates import Rates
from workbench.widgets import Buttons, Download, Form, More, Stack, Text, Upload

if TYPE_CHECKING:
    from workbench.session.visit import Visit

OWN = "own"
SLIDERS = ("mu", "kappa")


def _unused(settings: Settings) -> set[str]:
    """The settings that the others leave without effect."""
    used = {
        "tournament": settings.selection == "tournament",
        "truncation": settings.selection == "truncation",
        "replacement_rate": settings.mutation == "replacement" or settings.replace_after_crossover,
        "initial_depth": settings.creation in ("ramped", "grow", "full", "prototype"),
        "initial_size": settings.creation in ("modified_grow", "bijection", "grammar"),
        "branch_probability": settings.creation == "prototype",
    }
    return {name for name, is_used in used.items() if not is_used}


class RunControls:
    def __init__(self, visit: "Visit") -> None:
        self._visit, self._controller = visit, visit.controller
        self._drawn: object = None
        self._problem = Form({}, self._choose)
        self._credit = Text(kind="caption")
        self._sliders = Form({}, self._steer)
        rates = Rates(visit.controller)
        self._rates, self._rates_card = InTurn(visit, [rates.draw, None, None]), rates.card
        others = {name: spec for name, spec in specs(Settings).items() if name not in SLIDERS}
        for name in STRUCTURAL:
            others[name] = replace(
                others[name], help=f"{others[name].help} A change starts the run again."
            )
        most = visit.controller.options.population
        others["population"] = replace(others["population"], high=most, log_from=4)
        self._others = Form(others, self._steer)
        self._saver = Buttons({"Save run": self._save})
        most_bytes = visit.controller.options.saved_run_mb * 10**6
        self._file = Stack(
            self._saver, Upload("Load a saved run", saved_runs.SUFFIX, most_bytes, self._load)
        )
        self.box = Stack(
            self._problem, self._credit, self._sliders, rates.card,
            More("More", self._others), More("Save or load", self._file), look="run-controls",
        )  # fmt: skip

    def suit(self, controls: Collection[str] | None) -> None:
        """A lesson without the sliders has no use for their plot."""
        self._rates_card.visible = controls is None or any(name in controls for name in SLIDERS)

    def draw(self) -> None:
        controller = self._controller
        self._rates.draw()
        settings, choice = controller.settings, controller.choice
        now = settings, choice, controller.seed, controller.data
        if now == self._drawn and not self._visit.is_answer:
            return
        self._drawn = now
        fields = specs(ProblemChoice) | {"seed": SEED}
        if choice is None:
            choices = {
                OWN: controller.data.title or "Your data",
                **(fields["problem"].choices or {}),
            }
            fields["problem"] = replace(fields["problem"], choices=choices)
        self._problem.set_fields(fields)
        synthetic = choice is not None and PROBLEMS[choice.problem].synthetic
        values = (vars(choice) if choice else {"problem": OWN}) | {"seed": controller.seed}
        self._problem.show(values, hidden=() if synthetic else ("rows", "noise"))
        self._credit.show(controller.data.credit if choice else links.NOT_IN_LINK)
        sliders = {name: specs(Settings)[name] for name in SLIDERS}
        # From √(size cap) on, every parent is kept whole.
        reach = max(settings.kappa, round(settings.max_size**0.5 + 0.05, 1))
        self._sliders.set_fields(sliders | {"kappa": replace(sliders["kappa"], high=reach)})
        self._sliders.show(settings)
        self._others.show(settings, hidden=_unused(settings))

    def _choose(self, name: str, value: Any) -> None:
        controller = self._controller

        def choose() -> None:
            controller.choose(replace(controller.choice or ProblemChoice(), **{name: value}))

        if name == "seed":
            self._visit.do(lambda: controller.reset(value), key=name)
        elif value != OWN:
            self._visit.do(choose, slow=True, key=name)

    def _steer(self, name: str, value: Any) -> None:
        slow = name in STRUCTURAL
        self._visit.do(lambda: self._controller.update(**{name: value}), slow=slow, key=name)

    def _save(self) -> None:
        def send(content: bytes) -> None:
            Download(f"run{saved_runs.SUFFIX}", content).send(self._saver)

        self._visit.do(lambda: saved_runs.save(self._controller), send, slow=True)

    def _load(self, name: str, content: bytes) -> None:
        self._visit.pause()
        self._visit.do(
            lambda: saved_runs.load(self._controller, content),
            lambda _: self._visit.notify(f"Loaded {name}."),
            slow=True,
        )
