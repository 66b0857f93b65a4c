"""What the cards about the model on show have in common."""

from typing import Any

from workbench.cards.card import Card
from workbench.state.model.assessment import ShownModel
from workbench.state.tasks import Inputs


class AssessmentCard(Card):
    """Its `draw` gets the assessment, or None."""

    def __init__(self, shown: ShownModel, *parts: Any) -> None:
        self._shown = shown
        super().__init__(*parts)

    def read(self) -> Inputs:
        return (self._shown.assessment,)
