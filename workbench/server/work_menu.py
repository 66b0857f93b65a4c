"""What the header offers for a visitor's work: Save, loading, and forgetting it."""

from workbench.state.actions import Actions
from workbench.state.work import work_file, work_folder
from workbench.state.work.keeper import Keeper
from workbench.web.widget import Widget
from workbench.widgets import Buttons, Download, Stack, Text, Upload

FORGET, CONFIRM = "Forget my work", "Yes, delete all of it"


class WorkMenu:
    def __init__(self, keeper: Keeper, actions: Actions, header: Widget) -> None:
        self._keeper, self._actions, self._header = keeper, actions, header
        options = actions.controller.options
        days = work_folder.days(options)
        place = "the server" if options.shared else "this computer"
        about = (
            f"Your tables, runs, model and studies are kept on {place} for "
            f"{'a day' if days == 1 else f'{days} days'} after you last use them, and come back "
            "when you reload. Only this browser has the key; a copied link does not. Save gives "
            "all of it as one file."
        )
        loader = Upload(
            "Load a saved file", work_file.SUFFIX, options.saved_run_mb * 10**6, self._load
        )
        self._buttons = Buttons({FORGET: self._ask, CONFIRM: self._forget})
        self.box = Stack(Text(about), loader, self._buttons, look="dropdown", visible=False)

    def toggle(self) -> None:
        self._buttons.put(labels=[FORGET], primary="")
        self.box.visible = not self.box.visible
        self._header.put(menu=self.box.visible)

    def save(self) -> None:
        def send(content: bytes) -> None:
            Download(f"work{work_file.SUFFIX}", content).send(self._header)

        self._actions.do(self._keeper.save, send, slow=True)

    def _load(self, name: str, content: bytes) -> None:
        self.toggle()
        self._keeper.load(content, name)

    def _ask(self) -> None:
        self._buttons.put(labels=[CONFIRM], primary=CONFIRM)

    def _forget(self) -> None:
        self._keeper.forget()
        self._header.put(forgotten=True)
