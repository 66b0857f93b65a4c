"""A button for each export of the model on show."""

from functools import partial
from typing import Any

from core.export import LANGUAGES, file_content
from core.export.document import Block, paragraph
from core.fitting import outlier_note
from core.model.model_file import to_json
from workbench.cards.card import View
from workbench.plots.report import html_report, repeating
from workbench.state.actions import Actions
from workbench.state.command import changed, fit_command
from workbench.state.data.draft import ROLES, Draft
from workbench.state.data.own_table import OwnTable
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.widgets import Buttons, Download, JobBar, Text

LABELS = {"Report": "report"} | {kind.label: name for name, kind in LANGUAGES.items()}
LABELS |= {"Model file": ""}
HINT = (
    "The model file is for “pnn-workbench predict”. To predict here, give a second file at the "
    "foot of the page."
)


class Downloads(View):
    def __init__(self, shown: ShownModel, own: OwnTable, actions: Actions) -> None:
        self._shown, self._own, self._actions = shown, own, actions
        self._buttons = Buttons(
            {label: partial(self._download, at) for label, at in LABELS.items()}, primary="Report"
        )
        super().__init__(
            Text("Download", "heading"), self._buttons, Text(HINT, "caption"), JobBar(shown.task)
        )

    def draw(self) -> None:
        self._buttons.put(disabled=[] if self._shown.current else list(LABELS))

    def _download(self, language: str) -> None:
        if found := self._shown.current:
            write = partial(_file, found, language)
            if language == "report":
                write = partial(_report, found, self._own.draft_of(found.found.source))
            self._actions.do(write, lambda download: download.send(self._buttons), slow=True)


def _report(shown: Assessment, draft: Draft | None) -> Download:
    found, formula = shown.found, next(filter(None, shown.formulas.values()))
    notes = [*(found.source.table.notes if found.source.table else ()), found.warning]
    notes.append(outlier_note(found.fit, found.rows))
    repeat = _repeat(shown, draft)
    return Download("report.html", html_report(shown.choice, shown.report, formula, notes, repeat))


def _repeat(shown: Assessment, draft: Draft | None) -> list[Block]:
    """Only a search of the visitor's own file has a command, whose one seed also splits."""
    found, pick = shown.found, shown.choice.pick
    if not (draft and found.flags):
        return [paragraph(f"Made on the Model page. {found.origin}")]
    if (seed := draft.preparation.seed) != found.flags.get("seed"):
        how = "fit has one seed for both, so no command repeats it"
        return [paragraph(f"Made on the Model page. {found.origin} The split's was {seed}; {how}.")]
    data = found.fit.data
    inputs = [n for n in draft.inputs or () if n not in (data.target, draft.group, draft.weight)]
    flags: dict[str, Any] = {"target": data.target, "inputs": inputs, "sheet": draft.sheet}
    flags |= {role: getattr(draft, role) for role in ROLES}
    flags |= changed(draft.preparation) | changed(draft.reading) | found.flags
    row = None if pick == found.fit.pick else pick if isinstance(pick, str) else pick + 1
    command = fit_command(draft.name, flags | {"pick": row, "no_guard": not shown.model.guard})
    return repeating(command, timed="max_time" in found.flags)


def _file(found: Assessment, language: str) -> Download:
    if not language:
        return Download("model.json", to_json(found.model, found.recipe))
    return Download(f"model{LANGUAGES[language].suffix}", file_content(found.model, language))
