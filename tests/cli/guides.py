"""Finds the guides in docs/guides and their code, for the tests of the program and of the Python package."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GUIDES = ROOT / "docs" / "guides"


def code_of(guide, language):
    """A guide's blocks in one language, as one script. It is empty if there are none."""
    text = (GUIDES / f"{guide}.md").read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE))


def guides_in(language):
    """The names of the guides that have code in a language."""
    return [page.stem for page in sorted(GUIDES.glob("*.md")) if code_of(page.stem, language)]


def link_checkout(folder):
    """Gives a folder what the guides name of a checkout."""
    for name in ("configs", "scripts", "pbs", "examples"):
        (folder / name).symlink_to(ROOT / name)
