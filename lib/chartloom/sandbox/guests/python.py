"""Python with matplotlib. The figure is caught when the script saves or shows it, or else when the script ends."""

from __future__ import annotations

import gc
import io
import json
import linecache
import random
import site
import sys
import sysconfig
import tempfile
import traceback
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure

from chartloom.sandbox.folders import DESCRIPTION, PICTURE, SCRIPT
from chartloom.sandbox.guests import Guest
from chartloom.sandbox.guests.matplotlib_objects import describe_figure

_NAME = "script.py"
_save = Figure.savefig


def start(home: Path) -> Guest:
    matplotlib.use("pdf")
    figure, axes = pyplot.subplots(layout="constrained")  # drawing once loads what every script would
    axes.bar(["a"], [1], label="a")
    axes.legend()
    figure.savefig(io.BytesIO(), format="pdf")
    pyplot.close(figure)
    gc.freeze()  # a collection in the copy would touch, and so copy, every page
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), str(Path(matplotlib.__file__).parents[1])]
    return Guest([*map(Path, libraries), Path(sys.base_prefix, "lib")], _run)


def _run(describe: bool) -> int:
    caught: list[Figure] = []

    def catch(figure: Figure, *_: Any, **options: Any) -> None:
        caught.append(figure)
        _save(figure, picture, bbox_inches=options.get("bbox_inches"))
        if describe:
            described = describe_figure(figure) | {"figures": len(set(caught))}
            picture.with_name(DESCRIPTION).write_text(json.dumps(described))

    def catch_open(*_: Any, **__: Any) -> None:
        for figure in map(pyplot.figure, pyplot.get_fignums()):
            if figure.axes and figure not in caught:
                catch(figure, bbox_inches="tight")  # as a notebook shows it, with a legend that lies outside

    picture, source = Path(PICTURE).absolute(), Path(SCRIPT).read_text()
    Figure.savefig, pyplot.show = catch, catch_open  # type: ignore[method-assign, assignment]
    linecache.cache[_NAME] = (len(source), None, source.splitlines(keepends=True), _NAME)
    sys.argv, tempfile.tempdir = [_NAME], None
    random.seed(0)  # so that a script with random data draws the same chart each time
    np.random.seed(0)
    try:
        try:
            exec(compile(source, _NAME, "exec", dont_inherit=True), {"__name__": "__main__", "__file__": _NAME})
        except SystemExit as ending:
            if ending.code:
                raise
        catch_open()
    except BaseException as error:
        traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        return 1
    return 0
