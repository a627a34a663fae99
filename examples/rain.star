# Trapping Rain Water II: how much water does a height map hold?
heights = param("heights", [[1, 4, 3, 1, 3, 2], [3, 2, 1, 3, 2, 4], [2, 3, 3, 2, 3, 1]])

ground = {(r, c): h for r, row in enumerate(heights) for c, h in enumerate(row)}
peak = max([0] + ground.values())
level = {cell: var("level %d,%d" % cell, h, peak) for cell, h in ground.items()}
for (r, c), h in ground.items():
    # Water stands no higher than the lowest surface beside it. Off the map, it runs away.
    beside = [level.get(cell, h) for cell in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]]
    require(level[r, c] <= max(h, min(beside)))
maximize(sum([level[cell] - h for cell, h in ground.items()]))

def draw(value):
    return [" ".join([str(value(level[r, c]) - h or ".") for c, h in enumerate(row)]) for r, row in enumerate(heights)]

show(draw)
