"""The sidebar: target, inputs, split, lags, and how the file is read."""

from collections.abc import Iterable
from dataclasses import replace

from core.data.options import Preparation, Reading
from core.data.preparing.order import holds_dates
from core.support.fields import Spec, specs
from workbench.cards.card import View
from workbench.state.data.draft import Outcome
from workbench.state.data.own_table import OwnTable
from workbench.state.tasks import Inputs
from workbench.widgets import Buttons, Form, More, Several, Stack, Text
from workbench.widgets.form import Field

_RARE = ("seed", "max_levels", "keep_codes")
_BEFORE_A_FILE = (
    "Once a file is read, choose here the column to predict, the inputs, the split and any lags."
)


def _menu(label: str, help: str, names: Iterable[str], unset: str = "") -> Spec:
    choices = ({"": unset} if unset else {}) | {name: name for name in names}
    return Spec(next(iter(choices)), label, help, choices=choices)


class Choices(View):
    def __init__(self, own: OwnTable) -> None:
        self._own, on_change = own, own.change
        self._rows_fields: dict[str, Field] = dict(specs(Preparation))
        rare = {name: specs(Preparation)[name] for name in _RARE}
        rare["seed"] = replace(rare["seed"], label="Split seed", help="Draws the random split.")
        self._note, self._columns = Text(_BEFORE_A_FILE, "caption"), Form({}, on_change)
        self._rows = Form({}, on_change)
        self._rare = Form(specs(Reading) | rare, on_change)
        self._more = More("How the file is read", self._rare)
        shortcuts = Buttons(
            {
                "Default inputs": lambda: on_change("inputs", None),
                "Untick all": lambda: on_change("inputs", ()),
            }
        )
        self._with_inputs = Stack(shortcuts)
        self._with_table = Stack(self._with_inputs, self._rows, visible=False)
        self._with_file = Stack(self._more, visible=False)
        super().__init__(self._note, self._columns, self._with_table, self._with_file)

    def read(self) -> Inputs:
        return self._own.outcome, self._own.task.running

    def draw(self, outcome: Outcome | None, running: bool) -> None:
        if running:  # The forms hold the change that is being worked on.
            return
        self._note.show("" if outcome else _BEFORE_A_FILE)
        self._with_file.visible = outcome is not None
        self._with_table.visible = bool(outcome and outcome.target)
        if outcome is None:
            return
        self._with_inputs.visible = bool(outcome.candidates)
        draft, how = outcome.draft, outcome.draft.preparation
        sheet = outcome.table.sheet if outcome.table else draft.sheet
        self._columns.set_fields(_column_fields(outcome))
        self._columns.show({"sheet": sheet, "target": outcome.target, "inputs": outcome.inputs})
        columns = outcome.table.columns if outcome.table else ()
        time = _menu(
            "Order by",
            "The column that puts a series in order. Automatic takes the first column of dates, "
            "or else the file's order.",
            (c.name for c in columns if c.kind in ("date", "number") and c.name != outcome.target),
            unset="Automatic",
        )
        others = [column for column in columns if column.name != outcome.target]
        roles = {
            "group": _menu(
                "Group by",
                "Rows of one batch or subject stay on one side of the split, so that the scores "
                "are for new ones.",
                (column.name for column in others),
                unset="None",
            ),
            "weight": _menu(
                "Weigh by",
                "How much each row counts on the Model page. Evolve ignores it.",
                (column.name for column in others if column.kind == "number"),
                unset="None",
            ),
        }
        fields = {name: spec for name, spec in self._rows_fields.items() if name not in _RARE}
        self._rows.set_fields(fields | {"time": time} | roles)
        series = how.split == "chronological" or how.lags > 0 or bool(draft.time)
        series |= bool(outcome.prepared and outcome.prepared.recipe.time)
        shown = {
            "lag_inputs": how.lags > 0 and not how.lags_only,
            "lags_only": how.lags > 0 or how.lags_only,
            "time": series,
            "dates": how.dates != "auto" or (series and any(map(holds_dates, columns))),
        }
        hidden = [
            name for name, is_shown in shown.items() if not (is_shown or name == outcome.option)
        ]
        chosen = {
            role: name if (name := getattr(draft, role)) in (menu.choices or ()) else ""
            for role, menu in ({"time": time} | roles).items()
        }
        self._rows.show(vars(how) | chosen, hidden)
        self._rare.show(vars(draft.reading) | vars(how))
        if outcome.option in self._rare.values:
            self._more.reveal()


def _column_fields(outcome: Outcome) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    if len(outcome.sheets) > 1:
        fields["sheet"] = _menu("Sheet", "", outcome.sheets)
    if outcome.table and outcome.target:
        columns = outcome.table.columns
        numeric = (c.name for c in columns if c.kind == "number" or c.name == outcome.target)
        fields["target"] = _menu("Target", "The column to predict. It must hold numbers.", numeric)
    if outcome.candidates:
        fields["inputs"] = Several(
            (),
            "Inputs",
            "A category becomes a 0/1 indicator for each of its levels.",
            {name: name for name in outcome.candidates},
        )
    return fields
