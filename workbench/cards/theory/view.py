"""The page and its sections."""

from types import MappingProxyType

from workbench.cards.theory.markov import Markov
from workbench.cards.theory.schemata import Schemata
from workbench.cards.theory.space import Space
from workbench.pages.sections import SectionedPage


class View(SectionedPage):
    name = "theory"
    sections = MappingProxyType({"space": Space, "schemata": Schemata, "markov": Markov})
    presets = MappingProxyType({"schema": ""})
