"""Make the README's pictures from the running workbench: `python -m assets.capture`."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.browser.driving import Tab, chromium, serving

HERE = Path(__file__).parent
SETTLE_MS = 400
FRAME_MS, LAST_FRAME_MS = 220, 2000
FRAMES, STRIDE = 40, 2


def picture(tab: Tab) -> Image.Image:
    tab.page.mouse.move(0, 0)
    tab.page.wait_for_timeout(SETTLE_MS)
    return Image.open(BytesIO(tab.page.screenshot())).convert("RGB")


def main() -> None:
    with serving() as server, chromium() as browser:
        tab = Tab(browser, server.url, color_scheme="dark").open("problem=pairs&kappa=0")
        tab.type("Crossover κ", 2.5)
        tab.sees("less error")
        tab.play_past(90)
        picture(tab).save(HERE / "verdict.png", optimize=True)

        tab = Tab(browser, server.url).open()
        tab.sees("Only nearness counts")
        frames = [picture(tab)]
        for generation in range(1, FRAMES + 1):
            for _ in range(STRIDE):
                tab.click("Step")
            tab.at(STRIDE * generation)
            frames.append(picture(tab))
    # One palette for all frames, so that only what moved is stored.
    colours = frames[-1].quantize(255, Image.Quantize.FASTOCTREE)
    first, *others = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MS] * FRAMES + [LAST_FRAME_MS]
    first.save(HERE / "evolve.gif", save_all=True, append_images=others, duration=durations, loop=0)


if __name__ == "__main__":
    main()
