# A farmer must ferry everything across a river. What is left without the farmer must not eat each other.
eats = param("eats", [("wolf", "goat"), ("goat", "cabbage")])

things = list(set([name for pair in eats for name in pair]))
across = {name: flag(name, start = False) for name in ["farmer"] + things}
farmer = across["farmer"]

action("cross", "alone", set = {farmer: not farmer})
for name in things:
    action("cross", name, when = across[name] == farmer, set = {farmer: not farmer, across[name]: not farmer})
for hunter, prey in eats:
    forbid(across[hunter] == across[prey] and across[prey] != farmer)
goal(all(across.values()))

def draw(value):
    near = [name for name in across if not value(across[name])]
    far = [name for name in across if value(across[name])]
    return " ".join(near + ["~~~"] + far)

show(draw)
