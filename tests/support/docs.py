import re

from support.processes import ROOT


def code_blocks(page, language):
    """The fenced code of a page under docs/, in order."""
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
