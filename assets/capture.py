"""Make the README's pictures from the running workbench: `python -m assets.capture`."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.browser.driving import Tab, chromium, serving

HERE = Path(__file__).parent
SETTLE_MS = 400
FRAME_MS, LAST_FRAME_MS = 220, 2000
GENERATIONS = 44


def picture(tab: Tab) -> Image.Image:
    tab.page.mouse.move(0, 0)
    tab.page.wait_for_timeout(SETTLE_MS)
    return Image.open(BytesIO(tab.page.screenshot())).convert("RGB")


def main() -> None:
    with serving() as server, chromium() as browser:
        tab = Tab(browser, server.url, color_scheme="dark").open("fitness=unbiased&generation=100")
        tab.sees("with the true ones")
        picture(tab).save(HERE / "sunspots.png", optimize=True)

        tab = Tab(browser, server.url).open("problem=surface")
        tab.sees("with the true ones")
        frames = [picture(tab)]
        for generation in range(1, GENERATIONS + 1):
            tab.click("Step")
            tab.at(generation)
            frames.append(picture(tab))
    # One palette for all frames, so that only what moved is stored.
    colours = frames[-1].quantize(255, Image.Quantize.FASTOCTREE)
    first, *others = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MS] * GENERATIONS + [LAST_FRAME_MS]
    first.save(HERE / "evolve.gif", save_all=True, append_images=others, duration=durations, loop=0)


if __name__ == "__main__":
    main()
