package flatzinc

import (
	"math/big"
	"slices"
)

// A definition says what a builtin means, in code that shares nothing with the compiler.
// Each argument is a list: one value for a scalar, and its members for a set.
type definition struct {
	name, signature string
	holds           func(a [][]int) bool
}

func dot(a [][]int) int {
	total := 0
	for i, coef := range a[0] {
		total += coef * a[1][i]
	}
	return total
}

func count(xs []int, value int) int {
	n := 0
	for _, x := range xs {
		if x == value {
			n++
		}
	}
	return n
}

func every(n int, holds func(i int) bool) bool {
	for i := range n {
		if !holds(i) {
			return false
		}
	}
	return true
}

func products(xs, ys []int) []int {
	all := slices.Clone(xs)
	for i, y := range ys {
		all[i] *= y
	}
	return all
}

// loadsOf takes the arguments of a packing.
func loadsOf(a [][]int) (loads []int, placed bool) {
	loads = make([]int, len(a[3]))
	return loads, every(len(a[0]), func(i int) bool {
		bin := a[0][i] - a[1][0]
		if bin < 0 || bin >= len(loads) {
			return false
		}
		loads[bin] += a[2][i]
		return true
	})
}

func binary(name, signature string, holds func(x, y int) bool) definition {
	return definition{name, signature, func(a [][]int) bool { return holds(a[0][0], a[1][0]) }}
}

func ternary(name, signature string, holds func(x, y, z int) bool) definition {
	return definition{name, signature, func(a [][]int) bool { return holds(a[0][0], a[1][0], a[2][0]) }}
}

func isPower(x, y, z int) bool {
	p := new(big.Int).Exp(big.NewInt(int64(x)), big.NewInt(int64(max(y, -y))), nil)
	if y < 0 {
		if x == 0 {
			return false
		}
		p.Quo(big.NewInt(1), p)
	}
	return p.Cmp(big.NewInt(int64(z))) == 0
}

func isElement(a [][]int) bool {
	i := a[0][0]
	return 1 <= i && i <= len(a[1]) && a[1][i-1] == a[2][0]
}

func loadFits(starts, durations, demands []int, capacity int) bool {
	if slices.Min(slices.Concat(durations, demands, []int{capacity})) < 0 {
		return false
	}
	load := make(map[int]int)
	return every(len(starts), func(i int) bool {
		return every(durations[i], func(t int) bool {
			load[starts[i]+t] += demands[i]
			return load[starts[i]+t] <= capacity
		})
	})
}

var definitions = []definition{
	binary("int_eq", "ii", func(x, y int) bool { return x == y }),
	binary("int_ne", "ii", func(x, y int) bool { return x != y }),
	binary("int_le", "ii", func(x, y int) bool { return x <= y }),
	binary("int_lt", "ii", func(x, y int) bool { return x < y }),
	binary("int_abs", "ii", func(x, y int) bool { return max(x, -x) == y }),
	binary("bool2int", "bi", func(x, y int) bool { return x == y }),
	binary("bool_eq", "bb", func(x, y int) bool { return x == y }),
	binary("bool_ne", "bb", func(x, y int) bool { return x != y }),
	binary("bool_not", "bb", func(x, y int) bool { return x != y }),
	binary("bool_le", "bb", func(x, y int) bool { return x <= y }),
	binary("bool_lt", "bb", func(x, y int) bool { return x < y }),
	binary("bool_and", "bb", func(x, y int) bool { return x+y == 2 }),
	binary("bool_or", "bb", func(x, y int) bool { return x+y > 0 }),
	binary("bool_xor", "bb", func(x, y int) bool { return x+y == 1 }),
	ternary("int_plus", "iii", func(x, y, z int) bool { return x+y == z }),
	ternary("int_times", "iii", func(x, y, z int) bool { return x*y == z }),
	ternary("int_div", "iii", func(x, y, z int) bool { return y != 0 && x/y == z }),
	ternary("int_mod", "iii", func(x, y, z int) bool { return y != 0 && x%y == z }),
	ternary("int_min", "iii", func(x, y, z int) bool { return min(x, y) == z }),
	ternary("int_max", "iii", func(x, y, z int) bool { return max(x, y) == z }),
	ternary("int_pow", "iii", isPower),
	ternary("int_pow_fixed", "iki", isPower),
	{"int_lin_eq", "KIi", func(a [][]int) bool { return dot(a) == a[2][0] }},
	{"int_lin_ne", "KIi", func(a [][]int) bool { return dot(a) != a[2][0] }},
	{"int_lin_le", "KIi", func(a [][]int) bool { return dot(a) <= a[2][0] }},
	{"bool_lin_eq", "KBi", func(a [][]int) bool { return dot(a) == a[2][0] }},
	{"bool_lin_ne", "KBi", func(a [][]int) bool { return dot(a) != a[2][0] }},
	{"bool_lin_le", "KBi", func(a [][]int) bool { return dot(a) <= a[2][0] }},
	{"array_int_minimum", "iI", func(a [][]int) bool { return len(a[1]) > 0 && slices.Min(a[1]) == a[0][0] }},
	{"array_int_maximum", "iI", func(a [][]int) bool { return len(a[1]) > 0 && slices.Max(a[1]) == a[0][0] }},
	{"array_int_element", "iKi", isElement},
	{"array_var_int_element", "iIi", isElement},
	{"array_bool_element", "iBb", isElement},
	{"array_var_bool_element", "iBb", isElement},
	{"set_in", "is", func(a [][]int) bool { return count(a[1], a[0][0]) > 0 }},
	{"array_bool_and", "B", func(a [][]int) bool { return count(a[0], 0) == 0 }},
	{"array_bool_or", "B", func(a [][]int) bool { return count(a[0], 1) > 0 }},
	{"array_bool_xor", "B", func(a [][]int) bool { return count(a[0], 1)%2 == 1 }},
	{"bool_clause", "BB", func(a [][]int) bool { return count(a[0], 1)+count(a[1], 0) > 0 }},
	{"decant_clause", "BB", func(a [][]int) bool { return count(a[0], 1)+count(a[1], 0) > 0 }},

	{"decant_all_different", "I", func(a [][]int) bool {
		return every(len(a[0]), func(i int) bool { return count(a[0], a[0][i]) == 1 })
	}},
	{"decant_table", "IkK", func(a [][]int) bool {
		n := len(a[0])
		return !every(a[1][0], func(row int) bool { return !slices.Equal(a[2][row*n:row*n+n], a[0]) })
	}},
	{"decant_regular", "IsKks", func(a [][]int) bool {
		state := a[3][0]
		for _, symbol := range a[0] {
			column := slices.Index(a[1], symbol)
			if column < 0 || state == 0 {
				return false
			}
			state = a[2][(state-1)*len(a[1])+column]
		}
		return state != 0 && count(a[4], state) > 0
	}},
	{"decant_no_overlap", "II", func(a [][]int) bool { return loadFits(a[0], a[1], slices.Repeat([]int{1}, len(a[0])), 1) }},
	{"decant_cumulative", "IIIi", func(a [][]int) bool { return loadFits(a[0], a[1], a[2], a[3][0]) }},
	{"decant_no_overlap_opt", "IIB", func(a [][]int) bool {
		return loadFits(a[0], products(a[1], a[2]), slices.Repeat([]int{1}, len(a[0])), 1)
	}},
	{"decant_cumulative_opt", "IIBIi", func(a [][]int) bool { return loadFits(a[0], products(a[1], a[2]), a[3], a[4][0]) }},
	{"decant_no_overlap_2d", "IIII", func(a [][]int) bool {
		covered := make(map[[2]int]bool)
		return every(len(a[0]), func(i int) bool {
			return a[2][i] >= 0 && a[3][i] >= 0 && every(a[2][i]*a[3][i], func(cell int) bool {
				at := [2]int{a[0][i] + cell%a[2][i], a[1][i] + cell/a[2][i]}
				free := !covered[at]
				covered[at] = true
				return free
			})
		})
	}},
	{"decant_bin_packing", "IkKI", func(a [][]int) bool {
		loads, placed := loadsOf(a)
		return placed && every(len(loads), func(bin int) bool { return loads[bin] <= a[3][bin] })
	}},
	{"decant_bin_loads", "IkKI", func(a [][]int) bool { loads, placed := loadsOf(a); return placed && slices.Equal(loads, a[3]) }},
	{"decant_all_different_except", "Is", func(a [][]int) bool {
		return every(len(a[0]), func(i int) bool { return count(a[0], a[0][i]) == 1 || count(a[1], a[0][i]) > 0 })
	}},
	{"decant_count_distinct", "iI", func(a [][]int) bool { return len(slices.Compact(slices.Sorted(slices.Values(a[1])))) == a[0][0] }},
	{"decant_subcircuit", "Ik", func(a [][]int) bool { // three vertices are too few for two cycles
		return len(a[0]) <= 3 && every(len(a[0]), func(i int) bool { return count(a[0], i+a[1][0]) == 1 })
	}},
	{"decant_circuit", "Ik", func(a [][]int) bool {
		at, seen := 0, make(map[int]bool)
		for range a[0] {
			at = a[0][at] - a[1][0]
			if at < 0 || at >= len(a[0]) {
				return false
			}
			seen[at] = true
		}
		return at == 0 && len(seen) == len(a[0])
	}},
	{"decant_inverse", "IkIk", func(a [][]int) bool {
		return len(a[0]) == len(a[2]) && every(len(a[0]), func(i int) bool {
			j := a[0][i] - a[1][0]
			return 0 <= j && j < len(a[2]) && a[2][j]-a[3][0] == i
		})
	}},
	{"decant_lex_less", "II", func(a [][]int) bool { return slices.Compare(a[0], a[1]) < 0 }},
	{"decant_lex_lesseq", "II", func(a [][]int) bool { return slices.Compare(a[0], a[1]) <= 0 }},
	{"decant_cardinality", "IKI", func(a [][]int) bool {
		return every(len(a[1]), func(i int) bool { return count(a[0], a[1][i]) == a[2][i] })
	}},
	{"decant_cardinality_between", "IKKK", func(a [][]int) bool {
		return every(len(a[1]), func(i int) bool { n := count(a[0], a[1][i]); return a[2][i] <= n && n <= a[3][i] })
	}},
}
