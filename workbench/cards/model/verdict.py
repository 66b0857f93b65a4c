"""The sentence that says whether the model on show beats the baselines."""

from core.fitting.baselines import offered
from workbench.cards.card import View
from workbench.state.model.assessment import ShownModel
from workbench.state.model.search import Search
from workbench.widgets import Text


class Verdict(View):
    is_verdict = True

    def __init__(self, search: Search, shown: ShownModel) -> None:
        self._search, self._shown, self._text = search, shown, Text(kind="info")
        super().__init__(self._text)

    def draw(self) -> None:
        if found := self._shown.assessment:
            report, warning = found.report, found.found.warning
            sentences = [report.verdict, warning]
            if report.winner in offered(found.choice.fit.data):
                sentences.insert(1, "To take that as the model, click its row in the table.")
            text = " ".join(filter(None, sentences))
            self._text.show(text, "warning" if report.warns or warning else "info")
        elif self._search.task.running:
            self._text.show("Searching for a formula…", "info")
        elif self._shown.task.running:
            self._text.show("Scoring the model…", "info")
        else:
            text = "No model is shown. Press Search, or click another one on the front."
            self._text.show(text, "info")
