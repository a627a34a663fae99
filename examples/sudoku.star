# Sudoku: fill the grid so that no row, column or box has a digit twice.
clues = param("clues", """
53..7....
6..195...
.98....6.
8...6...3
4..8.3..1
7...2...6
.6....28.
...419..5
....8..79
""")

signs = "".join(clues.split())
if len(signs) != 81:
    fail("a sudoku has 81 cells, not", len(signs))

grid = [[var("r%dc%d" % (r + 1, c + 1), 1, 9) for c in range(9)] for r in range(9)]
for i in range(9):
    require(all_different(grid[i]), "row %d" % (i + 1))
    require(all_different([row[i] for row in grid]), "column %d" % (i + 1))
    require(all_different([grid[i // 3 * 3 + j // 3][i % 3 * 3 + j % 3] for j in range(9)]), "box %d" % (i + 1))
for i, sign in enumerate(signs.elems()):
    if sign not in ".0":
        require(grid[i // 9][i % 9] == int(sign), "the %s in r%dc%d" % (sign, i // 9 + 1, i % 9 + 1))

show(lambda value: [" ".join([str(digit) for digit in row]) for row in value(grid)])
