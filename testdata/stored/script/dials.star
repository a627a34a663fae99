# Turn three dials to a target. This uses each operator and function on integers, and the global constraints.
target = param("target", [3, -2, 4])

a, b, c = state("a", 0, 3, start = 0), state("b", -3, 3, start = 0), state("c", 0, 5, start = 0)
dials = [a, b, c]

turned = a
turned += 1
turned %= 4
action("turn", when = b not in (2, 3) and c in range(0, 6, 2), set = {a: turned, c: (c + 2 * a) % 6})
action("drop", when = a > 0 or b >= 1, set = {b: ~b if b > 0 else b - 1})
action("halve", when = b != 0 and (a, b) <= (2, c), set = {b: -b // 2, c: (c // -2 + 2) * 2})
action("share", when = 6 // b < a, set = {a: abs(c % b), c: min(+c, 4)})
action("mix", when = sum(dials) == max(dials) - 1, set = {a: count(dials, 0) or a, b: a * b and pow(b, 2)})
action("sort", when = [a, c] > [c, b] and {1: a} != {1: 3}, set = {a: min([a, 1, 2], key = lambda n: -n), b: sum([a < c, c < 3])})

rules = [
    all_different(dials),
    all_different_except(dials, [0]),
    count_distinct(dials) == 1,
    table([a, b], [[1, -3], [2, 2]]),
    regular([a, c], 0, [2], [(0, 1, 1), (1, 4, 2)]),
    no_overlap([a, c], [2, 1]),
    no_overlap([a, c], [2, 1], present = [b > 0, True]),
    cumulative([a, b, c], [2, 1, 2], [1, 2, 1], 2),
    cumulative([a, b], [2, 1], [1, 2], 2, present = [True, c > 0]),
    no_overlap_2d([a, 1], [b, 0], [1, 2], [2, 1]),
    bin_packing([a, c], [1, 2], [2, 2]),
    bin_loads([a, 1], [1, 2], [b, c]),
    circuit(dials),
    subcircuit(dials),
    routes([[False, a > 1], [c > 1, False]], [0, 1], 1),
    inverse([a, b], [1, c]),
    lex([a, b], [b, c]),
    lex_strict([c, b], [b, a]),
    global_cardinality(dials, [0, 1], [a, 1]),
]
for i, rule in enumerate(rules):
    action("reset", i, when = rule and (a == i % 4) != (b < -1), set = {b: 0})

goal(dials == target)
