"""Annotators' comments, and the small files on which a finder can go wrong."""

import re
import runpy

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.programs import python_chess
from tests.sidelines.trees import side_lines

ANSWERS = {
    "french": [["4. Kf1 Nf6 5. d3"], ["3. Bb5 a6 4. Ba4 Nf6 5. Qe2", "3...Nf6 4. Ng5 d5"]],
    "raw-pgn": [["3. Bb5 a6 4. Ba4 Nf6 5. O-O", "3. Bb5 a6 4. Ba4 b5 5. Bb3"]],
    "nested": [["2...d6 3. d4 Nd7 4. Bc4", "2...d6 3. d4 exd4 4. Nxd4"]],
    "number-without-dot": [["2...d6 3. d4 exd4 4. Nxd4"]],
    "shared-first-move": [["2...d6 3. Bc4", "2...d6 3. d4"]],
    "joined": [["2...Nc6"]],
    "threat-in-brackets": [["2...d6 3. Bc4 h6 4. d4"]],
    "threat": [[]],
    "unnumbered-first-move": [[]],
    "number-split-by-line-break": [["2...Nc6 3. Bb5"]],
    "prose": [["3...Nf6"], ["3...Bc5"], ["3. Bc4"], ["3. Bc4"], [], [], ["3. Bc4 Bc5"]],
}


@pytest.mark.parametrize("name", ANSWERS)
def test_each_case_gives_its_answer(name):
    text = sigmaconv.dumps(sigmaconv.read(corpus(f"cases-1.1/lines/{name}.gc5")), variations=True)
    found = [side_lines(tree) for tree in python_chess(text)]
    assert [[line.replace("... ", "...") for line in lines] for lines in found] == ANSWERS[name]


def test_of_annotators_lines_few_are_invented_and_most_are_whole(capsys):
    score = runpy.run_path(str(corpus("comments/score.py")))["score"]
    score(corpus("comments/comments.jsonl"), verbose=False)
    invented, whole = map(float, re.findall(r"([\d.]+)%", capsys.readouterr().out))
    assert invented <= 2
    assert whole >= 92
