"""Commands on files, which need no server."""

from itertools import islice
from pathlib import Path
from textwrap import wrap
from typing import Annotated, Any

import typer

from fcagraph.cli.common_options import Yes
from fcagraph.cli.output import Json, Output, print_fields, print_json, print_rows, say
from fcagraph.cli.read_options import with_reading_options
from fcagraph.core.reporting import log
from fcagraph.core.text import counted, printable
from fcagraph.errors import AmbiguousError

app = typer.Typer()

_CANDIDATE = ("options", "description", "objects", "attributes", "incidences")


@app.command()
@with_reading_options
def inspect(
    file: Annotated[str, typer.Argument(help="The file to read, or - for standard input.")],
    reading: dict[str, Any],
    limit: Annotated[int, typer.Option(min=0, help="Objects to preview, 0 for all.")] = 10,
    save_recipe: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save this reading as TOML, for --recipe.")
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Show how a file would be read, with a preview. Needs no server.

    Example: fcagraph inspect people.csv --scale age=bins:18,65 --drop notes
    """
    from fcagraph.api.context import Context

    # Here the description and the notices are the result, so they go to standard output.
    log.disabled = True
    try:
        context = Context.read(file, **reading)
    except AmbiguousError as error:
        if not as_json or save_recipe:
            raise
        candidates = [{key: getattr(it, key) for key in _CANDIDATE} for it in error.candidates]
        unread = dict.fromkeys(("objects", "attributes", "incidences", "reading"))
        empty = dict.fromkeys(("notices", "attribute_names", "preview"), ())
        description = str(error).partition("\n")[0]
        print_json({"description": description, **unread, **empty, "candidates": candidates})
        return
    finally:
        log.disabled = False
    if save_recipe:
        context.save_recipe(save_recipe, yes=yes)
    preview = list(islice(context.rows(), limit or None))
    if as_json:
        print_json(
            {
                "description": context.description,
                "notices": context.notices,
                "objects": len(context.objects),
                "attributes": len(context.attributes),
                "incidences": context.incidences,
                "attribute_names": context.attributes,
                "preview": [{"object": name, "attributes": row} for name, row in preview],
                "reading": context.reading,
                "candidates": [],
            }
        )
        return
    output = Output(limit)
    sizes = (
        f"{counted(len(context.objects), 'object')}, "
        f"{counted(len(context.attributes), 'attribute')}, "
        f"{counted(context.incidences, 'cross', 'crosses')}."
    )
    for text in (context.description, *context.notices, sizes):
        for line in wrap(printable(text), max(output.page.width, 1), break_on_hyphens=False):
            say(line)
    print_fields({"Attributes:": context.attributes}, output)
    if preview:
        print()
        print_rows([{"object": name, "attributes": row} for name, row in preview], output)
    if len(preview) < len(context.objects):
        say(f"... and {len(context.objects) - len(preview):,} more. --limit 0 shows all.")
