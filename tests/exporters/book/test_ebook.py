"""The recipe for an e-book in docs/books.md, run as it is written."""

import re
import shlex
import shutil
import subprocess
from xml.etree import ElementTree
from zipfile import ZipFile

from tests.corpus import ROOT, program


def test_the_e_book_has_its_author_and_boards_and_each_link_lands_at_its_heading(run, tmp_path):
    section = (ROOT / "docs/books.md").read_text(encoding="utf-8").split("## An e-book")[1]
    convert, pandoc = map(
        shlex.split, re.search(r"```sh\n(.*?)\n```", section, re.S)[1].split("\n")
    )
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    assert run(*convert[1:]).exit_code == 0
    subprocess.run([program(pandoc[0]), *pandoc[1:]], check=True)
    with ZipFile("book.epub") as epub:
        files = {name.rpartition("/")[2]: epub.read(name) for name in epub.namelist()}
    package = ElementTree.fromstring(files["content.opf"])
    assert package.findtext(".//{*}creator") == "The sigmaconv project"
    assert package.findtext(".//{*}title") == "A First Book of Chess"
    assert any(name.endswith((".svg", ".svgz")) for name in files)
    pages = {n: ElementTree.fromstring(text) for n, text in files.items() if n.startswith("ch0")}
    links = [link for page in pages.values() for link in page.findall(".//{*}li/{*}a")]
    assert len(links) == 24
    for link in links:
        name, anchor = link.get("href").split("#")
        heading = pages[name].find(f".//*[@id='{anchor}']/..")
        assert re.search(r"}h\d$", heading.tag)
        assert "".join(heading.itertext()).split() == link.text.split()
