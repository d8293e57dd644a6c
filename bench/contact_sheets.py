"""Pages of small pictures: glbake's on the left of each pair, and the real host's on the right."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from pictures import Picture

TILE, COLUMNS, ROWS = 100, 9, 12

Pair = tuple[str, Picture | None, Picture | None]


def write_sheets(pairs: list[Pair], folder: Path) -> None:
    sides = 2 if any(real is not None for _, _, real in pairs) else 1
    columns, width = COLUMNS * 2 // sides, sides * TILE + 8
    for page, start in enumerate(range(0, len(pairs), columns * ROWS)):
        shown = pairs[start:start + columns * ROWS]
        sheet = Image.new("RGB", (columns * width, -(-len(shown) // columns) * (TILE + 14)), "#444")
        for index, (name, *pictures) in enumerate(shown):
            x, y = index % columns * width, index // columns * (TILE + 14)
            ImageDraw.Draw(sheet).text((x, y + 1), name[:width // 6 - 1])
            for side, picture in enumerate(pictures):
                if picture is not None:
                    tile = Image.fromarray(np.uint8(picture)).convert("RGB").resize((TILE, TILE))
                    sheet.paste(tile, (x + side * TILE, y + 14))
        sheet.save(folder / f"sheet-{page}.png")
        print(folder / f"sheet-{page}.png")
