# Shepherds and wolves cross a river in a boat for two. The tutorial explains it, and main.go is the same in Go.
n = param("n", 3)
shepherds = state("shepherds", 0, n, start = n)  # on the near bank
wolves = state("wolves", 0, n, start = n)
near = flag("near", start = True)  # where the boat is

for s, w in [(1, 0), (2, 0), (0, 1), (0, 2), (1, 1)]:
    action("row", s, w, set = {
        shepherds: shepherds - s if near else shepherds + s,
        wolves: wolves - w if near else wolves + w,
        near: not near,
    })

forbid(shepherds > 0 and wolves > shepherds)
forbid(n - shepherds > 0 and n - wolves > n - shepherds)
goal(shepherds == 0 and wolves == 0)

def draw(value):
    s, w = value(shepherds), value(wolves)
    return "S" * s + "W" * w + (" <~~ " if value(near) else " ~~> ") + "S" * (n - s) + "W" * (n - w)

show(draw)
