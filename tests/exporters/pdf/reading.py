"""Reading a PDF back, with Poppler's programs."""

import re
import subprocess
from xml.etree import ElementTree

import sigmaconv
from tests.corpus import program


class Pdf:
    """The text of each page, in the order in which it was set, with single spaces."""

    def __init__(self, path, report=None):
        self.path, self.report = path, report
        self.raw = self._run("pdftotext", "-raw", path, "-").split("\f")[:-1]
        self.pages = [" ".join(page.split()) for page in self.raw]
        self.text = " ".join(self.pages)

    def page_with(self, text):
        """The number of the last page that has it: the contents come first."""
        return max(number for number, page in enumerate(self.pages, 1) if text in page)

    def words(self, first=1, last=0):
        """Each word with its page and its box: `(word, page, left, top, right, bottom)`."""
        span = "-f", str(first), "-l", str(last)
        pages = self._run("pdftotext", "-bbox", *span, self.path, "-").split("<page ")[1:]
        word = re.compile(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<')
        return [
            (text, number, *map(float, box))
            for number, page in enumerate(pages, first)
            for *box, text in word.findall(page)
        ]

    def bookmarks(self):
        """Each as its title and its page."""
        xml = self._run("pdftohtml", "-xml", "-i", "-stdout", "-l", "1", self.path)
        return [(i.text, int(i.get("page"))) for i in ElementTree.fromstring(xml).iter("item")]

    def info(self):
        return self._run("pdfinfo", self.path)

    def _run(self, name, *arguments):
        return subprocess.check_output([program(name), *arguments], encoding="utf-8")


def pdf_of(book, folder, **options):
    return Pdf(folder / "book.pdf", sigmaconv.write(book, folder / "book.pdf", **options))
