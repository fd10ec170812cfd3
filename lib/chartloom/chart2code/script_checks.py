"""Whether a script is a fair transcription of a picture: it runs, draws something, and its data agrees."""

from __future__ import annotations

from collections.abc import Sequence

from chartloom.chart2code.scripts import Checked
from chartloom.chart2code.validation import judge_charts
from chartloom.documents.limits import Limits
from chartloom.documents.pdf import open_pdf
from chartloom.errors import InputError
from chartloom.reading.figures import read_page
from chartloom.reading.reading import Reading
from chartloom.rendering.quality import pixel_flaws
from chartloom.sandbox import Sandbox

_PIXELS = 600  # along the longer side, to tell a blank drawing


def check_script(script: str, readings: Sequence[Reading], sandbox: Sandbox) -> Checked:
    """`readings` is what `measure_picture` found in the picture. The script's data is measured in what it draws."""
    run = sandbox.run(script)
    if run.failure:
        return Checked("run", run.failure)
    try:
        with open_pdf(run.pdf, Limits()) as document, document.page(0) as page:
            box = page.scene.box
            flaws = pixel_flaws(page.render(box, _PIXELS / max(box.width, box.height)))
            found = read_page(page.scene, [], page.render)
    except InputError as error:
        return Checked("run", f"its drawing cannot be opened: {error}")
    if blank := [flaw for flaw in flaws if flaw.rule == "blank"]:
        return Checked("blank", str(blank[0]))
    charts = [each.chart for each in found if each.chart and each.status == "verified"]
    if not charts or len(charts) < len(found):
        doubt = next((each.reason for each in found if each.reason), "no chart was found in it")
        return Checked(reason=f"what the script draws could not be measured: {doubt}")
    verdict = judge_charts(charts, readings)
    return Checked("verify" if verdict.answer == "disagrees" else None, verdict.reason, verdict)
