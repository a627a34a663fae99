# Colour the map of Australia so that neighbours differ, with as few colours as possible.
borders = param("borders", "WA-NT WA-SA NT-SA NT-QLD SA-QLD SA-NSW SA-VIC QLD-NSW NSW-VIC")
colours = param("colours", 4)

pairs = [border.split("-") for border in borders.split()]
colour = {region: var(region, 1, colours) for region in set([region for pair in pairs for region in pair])}
for a, b in pairs:
    require(colour[a] != colour[b], "%s borders %s" % (a, b))
minimize(max(colour.values()))
