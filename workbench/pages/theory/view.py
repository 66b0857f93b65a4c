"""The page and its sections."""

from types import MappingProxyType

from workbench.pages.sections import SectionedPage
from workbench.pages.theory.markov import Markov
from workbench.pages.theory.schemata import Schemata
from workbench.pages.theory.space import Space


class View(SectionedPage):
    name = "theory"
    sections = MappingProxyType({"space": Space, "schemata": Schemata, "markov": Markov})
    presets = MappingProxyType({"schema": ""})
