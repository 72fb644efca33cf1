"""`tieout serve`."""

import sys
from typing import Annotated

import typer
from typer import Option

from tieout.cli import options as shared
from tieout.core import limits
from tieout.readers import DEFAULT_READER

app = typer.Typer()


@app.command()
def serve(
    demo: Annotated[
        bool, Option("--demo", help="Show the examples, in a store of their own.")
    ] = False,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Beyond loopback, it needs users.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8340,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name that people reach the desk by; repeatable."),
    ] = None,
    max_upload: Annotated[
        int, Option(min=1, metavar="MB", help="The most that one upload may hold.")
    ] = limits.UPLOAD_BYTES // limits.MEGABYTE,
    reader: shared.ReaderName = DEFAULT_READER,
    browser: Annotated[
        bool, Option(help="Open the desk in a browser, when started from a terminal.")
    ] = True,
) -> None:
    """Open the review desk: a queue of results, each beside its source.

    It keeps its records in your data folder, or in the database that TIEOUT_DB names.
    """
    from tieout.desk import serving
    from tieout.desk.web.context import DeskSettings
    from tieout.pipeline.options import Options
    from tieout.pipeline.run import Run
    from tieout.store.database import open_store

    # A wrong reader, or a missing key, is better found now than at the first upload.
    Run((), Options(reader=reader))
    with serving.demo_store() if demo else open_store() as store:
        settings = DeskSettings(upload_bytes=max_upload * limits.MEGABYTE, reader=reader)
        settings = serving.reachable_as(store, host, allow_host or (), settings)
        with serving.listen(host, port) as listener:
            if demo:
                serving.add_examples(store, reader)
            address = serving.opening_address(store, settings, listener)
            print(f"The review desk is at {address}")
            print(f"Its store is {store.place}. Press Ctrl+C to stop.", flush=True)
            if browser and sys.stdout.isatty() and serving.has_desktop() and not settings.shared:
                typer.launch(address)
            serving.serve(store, settings, listener)
