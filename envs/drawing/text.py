"""Scenes as lines for a terminal."""

from ..kit.scene import Scene


def as_lines(scene: Scene) -> list[str]:
    if not scene.glyphs:
        return list(scene.caption)
    columns, rows = scene.grid
    grid = [[" "] * columns for _ in range(rows)]
    for (x, y), text in scene.glyphs:
        row = min(max(int(y * rows), 0), rows - 1)
        column = min(max(round(x * columns - len(text) / 2), 0), columns - len(text))
        grid[row][column : column + len(text)] = text
    border = f"+{'-' * columns}+"
    return [border, *(f"|{''.join(line)}|" for line in grid), border, *scene.caption]
