# Sliding tiles: slide them into order, with the gap, 0, last. Swap two tiles, and it cannot be done.
board = param("board", [[4, 1, 3], [7, 0, 5], [8, 2, 6]])

rows, columns = len(board), len(board[0])
size = rows * columns
cell = {
    (r, c): state("cell %d,%d" % (r, c), 0, size - 1, start = board[r][c])
    for r in range(rows)
    for c in range(columns)
}
for (r, c), tile in cell.items():
    for way, dr, dc in [("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)]:
        if (r + dr, c + dc) in cell:
            gap = cell[r + dr, c + dc]
            action("slide", (r, c), way, when = gap == 0, set = {gap: tile, tile: 0})
goal(cell.values() == list(range(1, size)) + [0])

def draw(value):
    return ["".join(["%3s" % (value(cell[r, c]) or ".") for c in range(columns)]) for r in range(rows)]

show(draw)
