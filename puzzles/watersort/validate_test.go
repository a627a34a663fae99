package watersort_test

import (
	"strings"
	"testing"

	"github.com/decant/decant/puzzles/watersort"
)

func TestValidate(t *testing.T) {
	tubes := func(text string) (tubes [][]string) {
		for tube := range strings.SplitSeq(text, "|") {
			tubes = append(tubes, strings.Fields(tube))
		}
		return tubes
	}
	type level = watersort.Puzzle
	for name, test := range map[string]struct {
		level level
		want  string
	}{
		"ordinary":           {level{Tubes: tubes("a b|b a|"), Capacity: 2}, ""},
		"sorted and full":    {level{Tubes: tubes("a a|a a"), Capacity: 2}, ""},
		"unsolvable":         {level{Tubes: tubes("c a a|c b a|c b b|"), Capacity: 3}, ""},
		"short but gathered": {level{Tubes: tubes("a b|b|"), Capacity: 2, Goal: watersort.Gathered}, ""},
		"unequal tubes":      {level{Tubes: tubes("a b|b|"), Capacities: []int{2, 1, 3}}, ""},
		"at the limits":      {level{Tubes: make([][]string, 256), Capacity: 64}, ""},
		"no tubes":           {level{Capacity: 2}, "no tubes"},
		"too many tubes":     {level{Tubes: make([][]string, 257), Capacity: 2}, "limit of 256"},
		"too tall":           {level{Tubes: tubes("|"), Capacity: 65}, "limit of 64"},
		"negative":           {level{Tubes: tubes("|"), Capacities: []int{1, -1}}, "tube 2 has capacity -1"},
		"too few capacities": {level{Tubes: tubes("||"), Capacities: []int{1, 1}}, "2 capacities for 3 tubes"},
		"overfull":           {level{Tubes: tubes("a|a b b|"), Capacity: 2}, "tube 2 holds 3, but has capacity 2"},
		"miscounted":         {level{Tubes: tubes("a b|b b|"), Capacities: []int{2, 2, 2}}, `"a" (1), "b" (3)`},
		"misspelt":           {level{Tubes: tubes("red red|rde x x|x"), Capacity: 3}, `should "rde" in tube 2 be "red"?`},
		"no space":           {level{Tubes: tubes("a b|b a"), Capacity: 2}, "no free space"},
		"no space to gather": {level{Tubes: tubes("a a|a a"), Capacity: 2, Goal: watersort.Gathered}, "no free space"},
		"bad rule":           {level{Tubes: tubes("|"), Capacity: 2, Pour: 3}, "no pour rule"},
		"bad goal":           {level{Tubes: tubes("|"), Capacity: 2, Goal: -1}, "no goal"},
	} {
		err := test.level.Validate()
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
