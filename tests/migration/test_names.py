import pytest

from sigmaconv.migration.names import Tree, safe


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("Café ∑ 1/2: a\\b?", "Café ∑ 1_2_ a_b_"),
        ("..", "_"),
        ("._x", "__x"),
        ("-rf", "_rf"),
        ("con", "_con"),
        ("NUL.txt", "_NUL.txt"),
        ("Console", "Console"),
        ("End. . ", "End"),
        ("Icon\r\x1b\u202e\udc80", "Icon____"),
        ("é" * 200, "é" * 40),
    ],
)
def test_names_are_safe_and_recognisable(name, result):
    assert safe(name) == result


def test_names_that_a_file_system_takes_for_the_same_are_numbered():
    tree = Tree(["index.html"])
    names = ["Café", "CAFÉ", "Cafe\u0301", "Café (2)", "index", "a/b", "a:b"]
    stems = [tree.stem((), name, lambda stem: [f"{stem}.html"]) for name in names]
    assert stems == ["Café", "CAFÉ (2)", "Café (3)", "Café (2) (2)", "index (2)", "a_b", "a_b (2)"]
