"""A button for each export of the model on show."""

from functools import partial

from core.export import LANGUAGES, file_content
from core.model.model_file import to_json
from workbench.cards.card import View
from workbench.state.actions import Actions
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.widgets import Buttons, Download, JobBar, Text

LABELS = {language.label: name for name, language in LANGUAGES.items()} | {"Model file": ""}
HINT = (
    "The model file is for “pnn-workbench predict”. To predict here, give a second file at the "
    "foot of the page."
)


class Downloads(View):
    def __init__(self, shown: ShownModel, actions: Actions) -> None:
        self._shown, self._actions = shown, actions
        self._buttons = Buttons(
            {label: partial(self._download, at) for label, at in LABELS.items()}
        )
        super().__init__(
            Text("Download", "heading"), self._buttons, Text(HINT, "caption"), JobBar(shown.task)
        )

    def draw(self) -> None:
        self._buttons.put(disabled=[] if self._shown.current else list(LABELS))

    def _download(self, language: str) -> None:
        if found := self._shown.current:
            write = partial(_file, found, language)
            self._actions.do(write, lambda download: download.send(self._buttons), slow=True)


def _file(found: Assessment, language: str) -> Download:
    if not language:
        return Download("model.json", to_json(found.model, found.recipe))
    return Download(f"model{LANGUAGES[language].suffix}", file_content(found.model, language))
