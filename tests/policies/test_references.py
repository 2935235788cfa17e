import runpy
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_references_are_not_stale():
    pages = runpy.run_path(str(ROOT / "scripts" / "references.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text]
    assert len(pages) == 4
    assert not stale, "run `make docs`"
