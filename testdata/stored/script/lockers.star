x, y = state("x", 0, 3, 0), state("y", 0, 2, 0)
lit = flag("lit", False)
held = [state("held %d" % i, 0, 3, 0) for i in range(2)]
sign = {(0, 0): ".", (1, 0): "a", (2, 0): "B", (1, 1): ".", (1, 2): "c", (2, 2): "D", (3, 2): "$"}
for way, dx, dy in [("east", 1, 0), ("west", -1, 0), ("south", 0, 1)]:
    ahead = sign[x + dx, y + dy]
    action(way, when = not ahead.isupper() or lit, set = {x: x + dx, y: y + dy})
action("light", when = (x, y) in set([(1, 2), (0, 1)]) and held[y - 1] != None, set = {lit: {False: True, True: False}[lit]})
action("take", when = x in {1: 0, 2: 0} and held[y] not in [],
       set = {held[y]: 1, held[0]: 2} | {held[y]: {100: 3, 200: 1}.get(100 * x, 0)})
goal(sign.get((x, y), "#") == "$" and held[0] == 3)
