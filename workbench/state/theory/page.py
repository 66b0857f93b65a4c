"""The section on show, and the typed schema."""

from types import MappingProxyType

from workbench.state.page_state import SectionState


class TheoryState(SectionState):
    page, sections = "theory", ("space", "schemata", "markov")
    presets = MappingProxyType({"schema": ""})
