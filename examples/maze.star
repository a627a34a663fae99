# A maze: walk from @ to $. A small letter is the key to the door with its capital, and a step into water, ~, costs 5.
maze = param("maze", """
###########
#@..~~~~..#
#.#######.#
#...A..B.$#
#a#.#b#####
###########
""").split()

sign = {(r, c): s for r, row in enumerate(maze) for c, s in enumerate(row.codepoints()) if s != "#"}
start = [cell for cell in sign if sign[cell] == "@"]
if len(start) != 1:
    fail("the maze must have one @, not", len(start))

r = state("row", 0, len(maze) - 1, start = start[0][0])
c = state("column", 0, max([len(row) for row in maze]) - 1, start = start[0][1])
has = {s: flag("key " + s, start = False) for s in sign.values() if s.islower()}
for way, dr, dc in [("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)]:
    ahead = sign[r + dr, c + dc]  # a wall is no key of the dict, so there it has no value
    free = not ahead.isupper() or has.get(ahead.lower(), False)
    step = {r: r + dr, c: c + dc} | {has[s]: has[s] or ahead == s for s in has}
    action("walk", way, when = free and ahead != "~", set = step)
    action("swim", way, when = ahead == "~", set = step, cost = 5)
goal(sign[r, c] == "$")

def draw(value):
    rows = [list(row.replace("@", ".").codepoints()) for row in maze]
    rows[value(r)][value(c)] = "@"
    return ["".join(row) for row in rows] + ["keys: " + " ".join([s for s in has if value(has[s])])]

show(draw)
