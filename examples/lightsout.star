# Lights Out: pressing a light switches it and its neighbours. Turn them all off.
board = param("board", """
#..#
.##.
.##.
#..#
""").split()

lit = {
    (r, c): flag("light %d,%d" % (r, c), start = sign == "#")
    for r, row in enumerate(board)
    for c, sign in enumerate(row.elems())
}
for r, c in lit:
    cross = [lit[cell] for cell in [(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] if cell in lit]
    action("press", r, c, set = {light: not light for light in cross})
goal(not any(lit.values()))

def draw(value):
    return ["".join(["#" if value(lit[r, c]) else "." for c in range(len(row))]) for r, row in enumerate(board)]

show(draw)
