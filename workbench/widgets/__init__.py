"""The pieces that cards are made of. All of them show text as text, never as markup."""

from workbench.widgets.buttons import Buttons, Download
from workbench.widgets.form import Form, Several, Words
from workbench.widgets.job_bar import JobBar
from workbench.widgets.layout import Grid, More, Row, Stack
from workbench.widgets.text import Table, Text
from workbench.widgets.tree_view import TreeView
from workbench.widgets.upload import Upload

__all__ = [
    "Buttons",
    "Download",
    "Form",
    "Grid",
    "JobBar",
    "More",
    "Row",
    "Several",
    "Stack",
    "Table",
    "Text",
    "TreeView",
    "Upload",
    "Words",
]
