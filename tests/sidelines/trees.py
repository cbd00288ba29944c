"""The variations of one of python-chess's games, as text."""


def side_lines(tree):
    """Each path to the end of a variation, from where it leaves the game, in sorted order."""
    lines = []
    for node in [tree, *tree.mainline()]:
        paths = [[side] for side in node.variations[1:]]
        for path in paths:
            paths += [[*path, child] for child in path[-1].variations]
        ends = (path for path in paths if path[-1].is_end())
        lines += [node.board().variation_san(each.move for each in path) for path in ends]
    return sorted(lines)
