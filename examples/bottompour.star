# Water sort with tubes that pour from the bottom: a unit drains from one tube onto the top of another,
# which must be empty or have that colour on top. Each tube is given from the bottom up.
tubes = param("tubes", ["RGB", "BRG", "GBR", "", ""])
height = param("height", 3)

colours = ["."] + sorted(set("".join(tubes).elems()))  # 0 is no water
slots = [
    [
        state("tube %d slot %d" % (t + 1, i + 1), 0, len(colours) - 1, start = colours.index((tube + "." * height)[i]))
        for i in range(height)
    ]
    for t, tube in enumerate(tubes)
]
for a, source in enumerate(slots):
    for b, target in enumerate(slots):
        if a != b:
            colour, level = source[0], count([slot != 0 for slot in target])
            fits = level == 0 or level < height and target[level - 1] == colour
            drained = dict(zip(source, source[1:] + [0]))
            action("pour", a + 1, b + 1, when = colour != 0 and fits, set = drained | {target[level]: colour})
goal(all([tube == [tube[0]] * height for tube in slots]))

show(lambda value: [" ".join([colours[value(tube[i])] for tube in slots]) for i in reversed(range(height))])
