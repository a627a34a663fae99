# Fill, empty and pour between jugs until one of them holds the target.
sizes = param("sizes", [3, 5])
target = param("target", 4)

jugs = [state("jug %d" % (i + 1), 0, size, start = 0) for i, size in enumerate(sizes)]
for i, a in enumerate(jugs):
    action("fill", i + 1, when = a < sizes[i], set = {a: sizes[i]})
    action("empty", i + 1, when = a > 0, set = {a: 0})
    for j, b in enumerate(jugs):
        if i != j:
            amount = min(a, sizes[j] - b)
            action("pour", i + 1, j + 1, when = amount > 0, set = {a: a - amount, b: b + amount})
goal(target in jugs)

show(lambda value: ["[" + "~" * value(a) + " " * (size - value(a)) + "]" for a, size in zip(jugs, sizes)])
