"""How the notebooks are stored. nbval checks separately that they still give these outputs."""

import ast
import inspect
import re

import nbformat
from nbclient import NotebookClient

from scripts.refresh import WIDGET_VIEW, refresh
from tests.conftest import NOTEBOOKS, RULES, cells_of
from tests.lesson import NUMBER, agrees


def test_stored_in_order_with_pictures_and_no_widget_state(notebook):
    stored = nbformat.read(notebook, as_version=4)
    code = [cell for cell in stored.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in stored.metadata and WIDGET_VIEW not in notebook.read_text(encoding="utf-8")
    for cell in code:
        assert not any(
            output.output_type == "error" or output.get("name") == "stderr" for output in cell.outputs
        )
        if re.search(r"^(plots\.show|explorers\.|gd\.explore)", cell.source, re.MULTILINE):
            assert cell.outputs[-1].data["image/png"] and cell.outputs[-1].metadata["image/png"]["alt"]


def test_links_lead_to_the_neighbouring_lessons(notebook):
    lessons, number = NOTEBOOKS, NOTEBOOKS.index(notebook)
    text = "\n".join(cell.source for cell in nbformat.read(notebook, as_version=4).cells)
    linked = {notebook.parent / name for name in re.findall(r"\]\((\w+\.ipynb)\)", text)}
    assert set(lessons[max(0, number - 1) : number + 2]) - {notebook} <= linked <= set(lessons)


PART = r"[\d.,()×/+− ]*"
SUM = re.compile(rf"(?<![\w.)^])(?<![×/+−=] )([\d(−]{PART} [×/+−] {PART}?) = ({NUMBER})(?![\w(]| ?[×/+−] )")


def test_the_arithmetic_in_the_prose_is_right(notebook):
    prose = "\n".join(cells_of(notebook.stem[3:], "markdown"))
    prose = re.sub(r"(?<=[\d ])-(?=[\d ])", "−", prose.replace("\\times", "×").replace("{,}", ","))
    sums = SUM.findall(prose)
    for left, right in sums:
        assert agrees(right, eval(left.replace("×", "*").replace("−", "-").replace(",", ""))), (
            f"{left} = {right}"
        )
    assert sums or notebook.stem[:2] > "09"


def shape(function):
    """A function's syntax without its annotations and docstring."""
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return [[a.arg for a in function.args.args], *map(ast.dump, [*function.args.defaults, *body])]


def test_each_rule_is_met_before_it_is_imported_and_matches_the_package():
    rules = {rule.__name__: ast.parse(inspect.getsource(rule)).body[0] for rule in RULES}
    met = set()
    for path in NOTEBOOKS:
        for source in cells_of(path.stem[3:], "code"):
            for node in ast.parse(source).body:
                if isinstance(node, ast.FunctionDef) and node.name in rules:
                    met.add(node.name)
                    written = 1 + len(node.args.defaults) if "yield ..." in source else None
                    assert shape(node)[:written] == shape(rules[node.name])[:written]
                if isinstance(node, ast.ImportFrom) and node.module == "gdhelpers.optimizers":
                    assert {alias.name for alias in node.names} <= met
    assert met == set(rules)


def test_refresh_keeps_a_learners_edits(tmp_path):
    path, source = tmp_path / "mine.ipynb", "from gdhelpers import explorers\nexplorers.secant()  # my note"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source, id="kept")]), path)
    refresh(path)
    (cell,) = nbformat.read(path, as_version=4).cells
    assert (cell.id, cell.source) == ("kept", source) and set(cell.outputs[0].data) == {
        "image/png",
        "text/plain",
    }


def test_rerunning_a_cell_frees_its_earlier_explorer():
    count = "from ipywidgets.widgets.widget import _instances; print(len(_instances))"
    show = "from gdhelpers import explorers; explorers.learning_rate()"
    cells = [nbformat.v4.new_code_cell(source) for source in (show, count, show, show, count)]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), kernel_name="python3").execute()
    assert int(cells[1].outputs[0].text) == int(cells[4].outputs[0].text) > 0
