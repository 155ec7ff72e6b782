"""The two lists of dependencies agree, and the manual's examples and links work."""

import doctest
import re
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_EXAMPLES = [page for page in PAGES if ">>>" in page.read_text(encoding="utf-8")]


def test_conda_and_pip_install_the_same_things():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    python, *packages, pip, from_pip = environment["dependencies"]
    # conda's full matplotlib package would bring Qt with it.
    assert [name.replace("matplotlib-base", "matplotlib") for name in packages] == project["dependencies"]
    assert (pip, from_pip) == ("pip", {"pip": ["-e ."]})
    pinned, least = (
        re.fullmatch(r"python=3\.(\d+)", python)[1],
        project["requires-python"].removeprefix(">=3."),
    )
    assert int(pinned) >= int(least)


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_give_what_the_page_shows(page):
    text = page.read_text(encoding="utf-8").replace("```", "")  # a blank line ends an expected output
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
