"""What the manual points to exists: files, headings, and the messages that it quotes."""
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def links(page):
    """Each local link's file and anchor."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    parts = [target.partition("#") for target in targets if "://" not in target]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors(page):
    """As GitHub makes them from headings."""
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


@pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [f"{file.name}#{anchor}" for file, anchor in links(page)
            if not file.exists() or anchor and anchor not in anchors(file)] == []


def test_the_readme_lists_every_page():
    assert set(DOCS) - {file for file, _ in links(README)} == set()


def test_troubleshooting_quotes_messages_that_the_program_has():
    sources = [file.read_text(encoding="utf-8") for pattern in ("*.cpp", "*.h", "CMakeLists.txt")
               for file in (ROOT / "src").rglob(pattern)]
    messages = re.sub(r'"\s+"', "", "".join(sources))  # Joins adjacent string literals.
    quotes = re.findall(r'"(.*?)"', " ".join(prose(ROOT / "docs/troubleshooting.md").split()))
    assert quotes
    assert [quote for quote in quotes
            if not re.search(".*".join(map(re.escape, re.split(" ?… ?", quote))), messages)] == []
