# The Towers of Hanoi: move the discs to the last peg, one at a time, never a larger onto a smaller. Disc 0 is the smallest.
discs = param("discs", 5)
pegs = param("pegs", 3)

peg = [state("disc %d" % d, 0, pegs - 1, start = 0) for d in range(discs)]
for d in range(discs):
    for to in range(pegs):
        free = all([peg[s] != peg[d] and peg[s] != to for s in range(d)])
        action("move", d, to, when = free and peg[d] != to, set = {peg[d]: to})
goal(peg == [pegs - 1] * discs)

def draw(value):
    return ["|" + " ".join([str(d) for d in reversed(range(discs)) if value(peg[d]) == p]) for p in range(pegs)]

show(draw)
