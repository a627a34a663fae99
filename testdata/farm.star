hens, goats = var("hens", 0, 30), var("goats", 0, 30)
require(hens + goats == 30, "heads")
require(2 * hens + 4 * goats == param("legs", 84), "legs")
