# Bridge and torch: one or two people cross at a time, with the only torch, at the pace of the slower.
minutes = param("minutes", [1, 2, 5, 10])

names = [chr(ord("A") + i) for i in range(len(minutes))]
over = [flag(name, start = False) for name in names]
torch = flag("torch", start = False)
for i in range(len(names)):
    for j in range(i, len(names)):
        party = set([i, j])
        action(
            "cross",
            "+".join([names[p] for p in party]),
            when = all([over[p] == torch for p in party]),
            set = {x: not torch for x in [torch] + [over[p] for p in party]},
            cost = max([minutes[p] for p in party]),
        )
goal(all(over))

def bank(value, side):
    return [name for name, x in zip(names + ["torch"], over + [torch]) if value(x) == side]

show(lambda value: " ".join(bank(value, False) + ["==="] + bank(value, True)))
