package script_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/model"
	"github.com/decant/decant/puzzles/script"
	"github.com/decant/decant/solve"
	"github.com/decant/decant/verify"
)

type settings = map[string]string

func readExample(t testing.TB, name string) string {
	t.Helper()
	source, err := os.ReadFile("../../examples/" + name + ".star")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func load(t testing.TB, source string, set settings) *script.Script {
	t.Helper()
	s, err := script.Load(t.Context(), "test.star", []byte(source), script.Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// answer solves a script. It returns the status with the cost or the objective, and the last state or the solution.
func answer(t testing.TB, s *script.Script, certify bool) (string, model.Solution) {
	t.Helper()
	if s.System() == nil {
		ask := solve.Satisfy
		if _, ok := s.Objective(); ok {
			ask = solve.Optimize
		}
		result, err := ask(t.Context(), s.Model())
		if err != nil {
			t.Fatal(err)
		}
		if result.Status == solve.Optimal {
			return fmt.Sprint(result.Status, " ", result.Objective), result.Solution
		}
		return fmt.Sprint(result.Status), result.Solution
	}
	ask := solve.Shortest[script.Move]
	if s.System().HasCosts() {
		ask = solve.Cheapest
	}
	plan, err := ask(t.Context(), s.System(), solve.WithEngine(solve.Auto))
	if err != nil {
		t.Fatal(err)
	}
	if certify {
		var certificate bytes.Buffer
		if _, err := solve.Certify(t.Context(), &certificate, s.System(), plan); err != nil {
			t.Fatal(err)
		}
		if report, err := verify.Certificate(t.Context(), s.System(), &certificate); err != nil || !report.Valid || !strings.HasPrefix(string(report.Status), fmt.Sprint(plan.Status)) {
			t.Fatalf("the certificate for %v gave %+v, %v", plan.Status, report, err)
		}
	}
	states, err := s.System().States(plan.Moves)
	if err != nil {
		t.Fatal(err)
	}
	if plan.Status == solve.Optimal {
		return fmt.Sprint(plan.Status, " ", plan.Cost), states[len(states)-1]
	}
	return fmt.Sprint(plan.Status), states[0]
}

var gallery = []struct {
	name    string
	set     settings
	want    string
	picture string // of the end, or of the start if there is no plan; empty where that is not the only one
}{
	{"jugs", nil, "optimal 6", "[~~~]\n[~~~~ ]"},
	{"jugs", settings{"sizes": "2,8", "target": "5"}, "unsolvable", "[  ]\n[        ]"},
	{"river", nil, "optimal 7", "~~~ farmer wolf goat cabbage"},
	{"river", settings{"eats": "[[wolf, goat], [goat, cabbage], [wolf, cabbage]]"}, "unsolvable", "farmer wolf goat cabbage ~~~"},
	{"hanoi", nil, "optimal 31", "|\n|\n|4 3 2 1 0"},
	{"hanoi", settings{"discs": "4", "pegs": "4"}, "optimal 9", ""},
	{"hanoi", settings{"pegs": "2"}, "unsolvable", "|4 3 2 1 0\n|"},
	{"tiles", nil, "optimal 8", "  1  2  3\n  4  5  6\n  7  8  ."},
	{"tiles", settings{"board": "[[2, 1, 3], [4, 5, 0]]"}, "unsolvable", "  2  1  3\n  4  5  ."},
	{"rushhour", nil, "optimal 9", ""},
	{"rushhour", settings{"board": "..A. XXA. ..A. ...."}, "unsolvable", "..A.\nXXA.\n..A.\n...."},
	{"sokoban", nil, "optimal 19", ""},
	{"sokoban", settings{"level": "; a corridor\r\n######\r\n#@$ .#\r\n######\r\n"}, "optimal 2", "######\n#  @*#\n######"},
	{"sokoban", settings{"level": "#####\n#$ +#\n#####"}, "unsolvable", "#####\n#$ +#\n#####"},
	{"lightsout", nil, "optimal 4", "....\n....\n....\n...."},
	{"lightsout", settings{"board": "#."}, "unsolvable", "#."},
	{"pegs", nil, "optimal 5", ""},
	{"pegs", settings{"board": ".ooo."}, "unsolvable", ". o o o ."},
	{"bridge", nil, "optimal 17", "=== A B C D torch"},
	{"bridge", settings{"minutes": "1,3,6,8,12"}, "optimal 29", ""},
	{"maze", nil, "optimal 14", "###########\n#...~~~~..#\n#.#######.#\n#...A..B.@#\n#a#.#b#####\n###########\nkeys: a b"},
	{"maze", settings{"maze": "@~$ .#."}, "optimal 6", ".~@\n.#.\nkeys: "},
	{"bottompour", nil, "optimal 7", ""},
	{"bottompour", settings{"tubes": "RG,GR", "height": "2"}, "unsolvable", "G R\nR G"},
	{"rain", nil, "optimal 4", ". . . . . .\n. 1 2 . 1 .\n. . . . . ."},
	{"sudoku", nil, "solved", "5 3 4 6 7 8 9 1 2\n6 7 2 1 9 5 3 4 8\n1 9 8 3 4 2 5 6 7\n8 5 9 7 6 1 4 2 3\n4 2 6 8 5 3 7 9 1\n" +
		"7 1 3 9 2 4 8 5 6\n9 6 1 5 3 7 2 8 4\n2 8 7 4 1 9 6 3 5\n3 4 5 2 8 6 1 7 9"},
	{"sudoku", settings{"clues": "11" + strings.Repeat(".", 79)}, "unsolvable", ""},
	{"colouring", nil, "optimal 3", ""},
	{"colouring", settings{"colours": "2"}, "unsolvable", ""},
	{"money", nil, "solved", "9567 + 1085 = 10652"},
	{"money", settings{"words": "TO,GO", "total": "OUT"}, "solved", "21 + 81 = 102"},
}

func TestGallery(t *testing.T) {
	testsize.Long(t)
	for _, c := range gallery {
		t.Run(c.name, func(t *testing.T) {
			s := load(t, readExample(t, c.name), c.set)
			got, state := answer(t, s, true)
			if got != c.want {
				t.Errorf("with %v: got %s, want %s", c.set, got, c.want)
			}
			if !s.HasShow() || s.System() == nil && got == "unsolvable" {
				return
			}
			if picture, err := s.Show(t.Context(), state); err != nil || c.picture != "" && picture != c.picture {
				t.Errorf("with %v: drew %q, %v; want %q", c.set, picture, err, c.picture)
			}
		})
	}
}

func TestExamplesAreShortAndTested(t *testing.T) {
	tested := map[string]bool{}
	for _, c := range gallery {
		tested[c.name] = tested[c.name] || c.set == nil
	}
	files, _ := filepath.Glob("../../examples/*.star")
	if len(files) != len(tested) {
		t.Errorf("there are %d examples, and %d are tested", len(files), len(tested))
	}
	for name, byDefault := range tested {
		source, limit := readExample(t, name), 45
		if name == "jugs" {
			limit = 15
		}
		if lines := strings.Count(source, "\n"); lines > limit || !byDefault || !strings.Contains(source, "param(") {
			t.Errorf("%s has %d lines of %d, and needs a param and a test of its defaults", name, lines, limit)
		}
	}
}

// The page's scripts have solutions, and the settings in its table have none.
func TestTheReferencePage(t *testing.T) {
	page, err := os.ReadFile("../../docs/scripts.md")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, block := range regexp.MustCompile("(?s)```python(.*?)```").FindAllSubmatch(page, -1) {
		status, _ := answer(t, load(t, string(block[1]), nil), false)
		got = append(got, status)
	}
	if want := []string{"optimal 31", "optimal 5", "solved"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	rows := regexp.MustCompile("(?m)^\\| \\[(\\w+)\\].* `'?(\\w+)=(.*?)'?` \\|\r?$").FindAllStringSubmatch(string(page), -1)
	for _, row := range rows {
		if status, _ := answer(t, load(t, readExample(t, row[1]), settings{row[2]: row[3]}), true); status != "unsolvable" {
			t.Errorf("%s with %s=%s is %s", row[1], row[2], row[3], status)
		}
	}
	if len(rows) < 4 {
		t.Errorf("only %d settings were found", len(rows))
	}
}

type packed struct {
	Name                string
	Capacities, Heights json.RawMessage
	Start               []int
	Tap                 *bool
	Forbid              json.RawMessage
	Goal                struct{ Any, Total, Each json.RawMessage }
	Expect              struct {
		Status        string
		Length, Water int
	}
}

func (p packed) want() string {
	if p.Expect.Status == "optimal" {
		return fmt.Sprint("optimal ", p.Expect.Length+p.Expect.Water)
	}
	return p.Expect.Status
}

func readPack(t *testing.T, name string) (pack []packed) {
	data, err := os.ReadFile("../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var p packed
		if err := json.Unmarshal(line, &p); err != nil {
			t.Fatal(err)
		}
		pack = append(pack, p)
	}
	return pack
}

// The example states a goal for any jug. The other puzzles need a line changed, as its reader would change it.
func TestJugsAgreeWithTheBuiltinPuzzle(t *testing.T) {
	testsize.Long(t)
	for _, p := range readPack(t, "jugs.jsonl") {
		if strings.HasPrefix(p.Name, "large-") {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			source, set := readExample(t, "jugs"), settings{"sizes": string(p.Capacities)}
			edit := func(old, with string) {
				if !strings.Contains(source, old) {
					t.Fatalf("the example has no %q", old)
				}
				source = strings.ReplaceAll(source, old, with)
			}
			switch {
			case p.Goal.Any != nil:
				set["target"] = string(p.Goal.Any)
			case p.Goal.Total != nil:
				edit("target in jugs", "sum(jugs) == "+string(p.Goal.Total))
			default:
				edit("target in jugs", fmt.Sprintf("all([n == None or a == n for a, n in zip(jugs, %s)])", bytes.ReplaceAll(p.Goal.Each, []byte("null"), []byte("None"))))
			}
			if p.Start != nil {
				edit("start = 0", "start = "+strings.ReplaceAll(fmt.Sprint(p.Start), " ", ",")+"[i]")
			}
			if p.Tap != nil && !*p.Tap {
				edit("when = a ", "when = False and a ")
			}
			if p.Forbid != nil {
				source += fmt.Sprintf("forbid(jugs in %s)\n", p.Forbid)
			}
			if got, _ := answer(t, load(t, source, set), false); got != p.want() {
				t.Errorf("got %s, want %s", got, p.want())
			}
		})
	}
}

func TestRainAgreesWithTheBuiltinPuzzle(t *testing.T) {
	testsize.Long(t)
	for _, p := range readPack(t, "rainwater.jsonl") {
		if got, _ := answer(t, load(t, readExample(t, "rain"), settings{"heights": string(p.Heights)}), false); got != p.want() {
			t.Errorf("%s: got %s, want %s", p.Name, got, p.want())
		}
	}
}
