# Sokoban: push every box ($) onto a target (.). The player is @, a box on a target *, and the player on one +.
# For a level of your own: --set level="$(cat level.txt)"
level = param("level", """
#######
#  .  #
# $#$ #
#. @  #
## $ .#
 ######
""")

lines = [line.rstrip() for line in level.splitlines() if "#" in line and not line.startswith(";")]
sign = {(r, c): s for r, line in enumerate(lines) for c, s in enumerate(line.elems())}
floor = [cell for cell in sign if sign[cell] != "#"]
targets = [cell for cell in floor if sign[cell] in ".*+"]
starts = [cell for cell in floor if sign[cell] in "@+"]
if len(starts) != 1:
    fail("the level must have one player, not", len(starts))

player = state("player", 0, len(floor) - 1, start = floor.index(starts[0]))
box = {cell: flag("box %d,%d" % cell, start = sign[cell] in "$*") for cell in floor}
for i, (r, c) in enumerate(floor):
    for way, dr, dc in [("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)]:
        near, far = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
        if near in box:
            step = {player: floor.index(near)}
            action("walk", way, (r, c), when = player == i and not box[near], set = step)
            if far in box:
                push = step | {box[near]: False, box[far]: True}
                action("push", way, (r, c), when = player == i and box[near] and not box[far], set = push)
goal(all([not box[cell] for cell in floor if cell not in targets]))

def draw_cell(value, cell):
    if cell not in box:
        return "#"
    signs = "@+" if floor[value(player)] == cell else "$*" if value(box[cell]) else " ."
    return signs[int(cell in targets)]

show(lambda value: ["".join([draw_cell(value, (r, c)) for c in range(len(line))]) for r, line in enumerate(lines)])
