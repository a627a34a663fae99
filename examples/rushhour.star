# Rush Hour: drive the cars along their lanes, a cell a move, until X reaches the right edge.
board = param("board", """
AAB..C
D.B..C
DXXE.C
D..EFF
..GHH.
..GII.
""").split()

rows, columns = len(board), len(board[0])
cells = {}  # of each car, at the start
for r in range(rows):
    for c, letter in enumerate(board[r].elems()):
        if letter != ".":
            cells.setdefault(letter, []).append((r, c))

lane, place = {}, {}  # a car's row or column, and where in that it begins
for car, own in cells.items():
    r, c = own[0]
    lane[car] = [(r, i) for i in range(columns)] if own[-1][0] == r else [(i, c) for i in range(rows)]
    place[car] = state(car, 0, len(lane[car]) - len(own), start = lane[car].index((r, c)))

def covers(car, cell):
    if cell not in lane[car]:
        return False
    i = lane[car].index(cell)
    return place[car] <= i and i < place[car] + len(cells[car])

for car, own in cells.items():
    at = place[car]
    free = [not any([covers(other, cell) for other in cells if other != car]) for cell in lane[car]]
    back, ahead = ("left", "right") if own[0][0] == own[-1][0] else ("up", "down")
    action(car, back, when = at > 0 and free[at - 1], set = {at: at - 1})
    action(car, ahead, when = at + len(own) < len(free) and free[at + len(own)], set = {at: at + 1})
goal(covers("X", lane["X"][-1]))

def letter_at(value, cell):
    return "".join([car for car in cells if value(covers(car, cell))]) or "."

show(lambda value: ["".join([letter_at(value, (r, c)) for c in range(columns)]) for r in range(rows)])
