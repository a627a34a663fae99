# Peg solitaire: jump a peg (o) over another into a hole (.), and take the one jumped over. Leave one peg.
board = param("board", """
--...--
--.o.--
..ooo..
...o...
...o...
--...--
--...--
""").split()

peg = {
    (r, c): flag("peg %d,%d" % (r, c), start = sign == "o")
    for r, row in enumerate(board)
    for c, sign in enumerate(row.elems())
    if sign in "o."
}
for (r, c), start in peg.items():
    for way, dr, dc in [("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)]:
        over, end = peg.get((r + dr, c + dc)), peg.get((r + 2 * dr, c + 2 * dc))
        if over != None and end != None:
            action("jump", (r, c), way, when = start and over and not end, set = {start: False, over: False, end: True})
goal(count(peg.values()) == 1)

def draw_cell(value, cell):
    return " " if cell not in peg else "o" if value(peg[cell]) else "."

show(lambda value: [" ".join([draw_cell(value, (r, c)) for c in range(len(row))]) for r, row in enumerate(board)])
