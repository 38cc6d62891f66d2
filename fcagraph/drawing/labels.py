"""Lists of names, cut and wrapped to fit beside a node."""

from collections.abc import Sequence

from rich.cells import cell_len, chop_cells

from fcagraph.core.text import printable, some_names

# These widths are in character cells. A Chinese character takes two cells.
WIDTH, _LONGEST_NAME = 20, 72


def name_lines(name: str, width: int = WIDTH) -> list[str]:
    """Break a name into lines, at spaces where possible. A very long name loses its middle."""
    name = printable(name)
    if cell_len(name) > _LONGEST_NAME:
        start = chop_cells(name, _LONGEST_NAME - 16)[0]
        name = f"{start}…{chop_cells(name[::-1], 12)[0][::-1]}"
    if cell_len(name) <= 1.5 * width:
        return [name]
    pieces = [piece for word in name.split(" ") for piece in chop_cells(word, 3 * width // 2)]
    return fill(pieces, width + 4)


def fill(pieces: Sequence[str], width: int) -> list[str]:
    """Join pieces by spaces into lines, never breaking one."""
    lines: list[str] = []
    for piece in pieces:
        if lines and cell_len(lines[-1]) + 1 + cell_len(piece) <= width:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return lines


def list_text(names: Sequence[str], count: int, most_lines: int, width: int = WIDTH) -> str:
    """List as many names as fit in `most_lines`, and then say how many of the `count` are left."""
    lines: list[str] = []
    shown = 0
    for name in names:
        own = name_lines(name, width)
        own[-1] += "," * (shown + 1 < count)
        longer = fill([*lines[-1:], own[0]], width) if len(own) == 1 else [*lines[-1:], *own]
        longer = lines[:-1] + longer
        # The line that would say "+1 more" can hold the last name instead.
        if lines and len(longer) > most_lines + (shown + 1 == count):
            break
        lines, shown = longer, shown + 1
    if shown < count:
        more = some_names([], total=count - shown, before_rest="+")
        lines = lines[:-1] + fill([*lines[-1:], more], width + 4)
    return "\n".join(lines)
