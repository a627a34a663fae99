# Roll casks along a cellar until they stand in order. This uses costs, and values that a term chooses.
casks = param("casks", [2, 0, 1])
strong = param("strong", True)

floor = "..~"
slot = [state("slot %d" % i, 0, 2, start = n) for i, n in enumerate(casks)]
wet = [flag("wet %d" % i, start = sign == "~") for i, sign in enumerate(floor.elems())]
at = state("at", 0, 2, start = 0)
lamp = flag("lamp", start = False)
steps = [(1, "a"), (2, "b"), (0, "c")]
ahead, name = steps[at]

action("light", when = not lamp or floor[at] == "~", set = {lamp: not lamp}, cost = 0)
action("walk", when = name in "ab" or lamp, set = {at: ahead})
action("mop", when = wet[at] and {"a": 1, "b": 2, "c": 3}[name] > 1, set = {wet[at]: False}, cost = 2)
action("spill", set = {[wet[0], None, wet[2]][at]: True, wet[0] if lamp else wet[1]: at == 1}, cost = 3)
action("roll", (0, "all"), when = lamp and not all(wet), set = dict(zip(slot, slot[-1:] + slot[:-1])), cost = 2)
if strong:
    action("swap", None, True, when = slot[at] != slot[at - 1], set = {slot[at]: slot[at - 1], slot[at - 1]: slot[at]}, cost = 5)
action("peek", when = element(slot, at + 1) == 0 and len([[1], [2, 3], []][at]) == 1, set = {lamp: True}, cost = 4)

forbid(count(wet) == 3 and not lamp)
forbid((at, lamp) == (2, False) and [[0, 1], [1, 2]][int(wet[0])][at - 1] == slot[0] and wet[1])
goal(slot == sorted(casks))
goal(implies(any(wet[:2]), lamp))
