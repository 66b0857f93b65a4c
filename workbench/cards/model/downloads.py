"""A button for each export of the model that is shown."""

from functools import partial
from typing import TYPE_CHECKING

from core.export import LANGUAGES, file_content
from core.model.model import Model
from core.model.model_file import to_json
from workbench.widgets import Buttons, Download

if TYPE_CHECKING:
    from workbench.server.visit import Visit

MODEL_FILE = "Model file"


class Downloads:
    def __init__(self, visit: "Visit") -> None:
        self._visit = visit
        self._model: Model | None = None
        self._labels = {language.label: name for name, language in LANGUAGES.items()}
        actions = {label: partial(self._save, label) for label in (*self._labels, MODEL_FILE)}
        self.buttons = Buttons(actions)
        self.show(None)

    def show(self, model: Model | None) -> None:
        self._model = model
        for label in (*self._labels, MODEL_FILE):
            self.buttons.enable(label, model is not None)

    def _save(self, label: str) -> None:
        model, table = self._model, self._visit.controller.table

        def write() -> Download:
            assert model
            if label == MODEL_FILE:
                return Download("model.json", to_json(model, table.recipe if table else None))
            language = self._labels[label]
            return Download(f"model{LANGUAGES[language].suffix}", file_content(model, language))

        self._visit.do(write, lambda download: download.send(self.buttons), slow=True)
