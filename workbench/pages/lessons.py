"""The list of lessons."""

from workbench.cards.lessons import LessonList
from workbench.pages.page import Page, Place

PAGE = Page([Place(LessonList)], player=None)
