package certify

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/check/input"
	"github.com/decant/decant/internal/check/lemma"
	"github.com/decant/decant/internal/plan/analysis/deadend"
	"github.com/decant/decant/internal/plan/analysis/parity"
	"github.com/decant/decant/internal/plan/analysis/price"
	"github.com/decant/decant/internal/plan/analysis/task"
	"github.com/decant/decant/internal/plan/analysis/weight"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/tasktest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

func plainText(write func(*writer, *work.Meter)) string {
	w := newWriter(1 << 24)
	write(w, work.Of(context.Background()))
	file, _ := w.finish()
	zip, _ := gzip.NewReader(bytes.NewReader(file))
	text, _ := io.ReadAll(zip)
	return string(text)
}

// noPlanLemmas returns the text of a lemma of each kind that rules out the plans of a task.
func noPlanLemmas(t *task.Task) (lemmas []string) {
	ctx, room := context.Background(), int64(1<<26)
	if weights, _ := weight.Find(ctx, t, room); weights != nil {
		lemmas = append(lemmas, plainText(func(w *writer, m *work.Meter) { w.weights(weights, m) }))
	}
	if prices, _ := price.Find(ctx, t, price.Options{Work: time.Second, Cuts: true, Merges: true}); prices != nil && prices.Unsolvable && len(prices.Tables) > 0 {
		var err error
		text := plainText(func(w *writer, m *work.Meter) {
			err = (&boundWriter{writer: w, t: t, meter: m, unit: 1}).prices(prices, room)
		})
		if err == nil {
			lemmas = append(lemmas, text)
		}
	}
	for _, variant := range []bool{false, true} {
		if count, _ := parity.Find(ctx, t, variant, room); count != nil {
			lemmas = append(lemmas, plainText(func(w *writer, m *work.Meter) { w.parity(t, count, m) }))
		}
		if proof, _ := deadend.Find(ctx, t, deadend.Limits{AnyResource: variant}); proof != nil {
			lemmas = append(lemmas, plainText(func(w *writer, m *work.Meter) { w.deadEnds(t, proof, m) }))
		}
	}
	return lemmas
}

// noPlanChecker returns a function that checks a lemma after the view of a task, in 1 MiB.
func noPlanChecker(t *task.Task) func(text string) error {
	view := plainText(func(w *writer, m *work.Meter) { w.view(t, m) })
	return func(text string) error {
		ctx := context.Background()
		in := input.Strict{Reader: input.NewReader(ctx, strings.NewReader(view+text), input.NewMemory(1<<20)), Meter: work.Of(ctx)}
		proof, err := lemma.Read(in, t.System, lemma.Limits{Most: lemma.Unlimited, Other: lemma.Unlimited})
		if err != nil {
			return err
		}
		return proof.Conclude()
	}
}

// damage changes, adds or drops a number, or drops a line, after the first.
func damage(t *rapid.T, text string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) < 2 {
		return text
	}
	at := proptest.Between(t, 1, len(lines)-1)
	words := strings.Fields(lines[at])
	i := proptest.IntN(t, len(words)+1)
	switch kind := proptest.IntN(t, 8); {
	case kind == 0:
		return strings.Join(slices.Delete(lines, at, at+1), "\n") + "\n"
	case kind == 1 || i == len(words):
		words = slices.Insert(words, i, fmt.Sprint(proptest.IntN(t, 12)))
	case kind == 2:
		words = slices.Delete(words, i, i+1)
	case kind == 3:
		words[i] = proptest.Pick(t, "0", "-1", "2147483647", "4294967295", "9223372036854775799", "-9223372036854775799")
	default:
		n, _ := strconv.Atoi(words[i])
		words[i] = fmt.Sprint(n + proptest.Pick(t, -1, 1, 2))
	}
	lines[at] = strings.Join(words, " ")
	return strings.Join(lines, "\n") + "\n"
}

// nearMiss returns a task that differs in one point, so that a proof about it fails for the real one in few places.
func nearMiss(t *rapid.T, real *task.Task) *task.Task {
	near := *real
	near.Operators, near.Goal, near.Start = slices.Clone(real.Operators), slices.Clone(real.Goal), slices.Clone(real.Start)
	v := proptest.IntN(t, len(real.Sizes))
	f := task.Fact{Var: int32(v), Value: int32(proptest.IntN(t, real.Sizes[v]))}
	with := func(facts []task.Fact) []task.Fact {
		facts = append(slices.DeleteFunc(slices.Clone(facts), func(g task.Fact) bool { return g.Var == f.Var }), f)
		slices.SortFunc(facts, func(a, b task.Fact) int { return int(a.Var - b.Var) })
		return facts
	}
	switch kind := proptest.IntN(t, 4); {
	case kind == 0 || len(real.Operators) == 0:
		near.Goal = with(near.Goal)
	case kind == 1:
		near.Start[v] = int(f.Value)
	default:
		action := proptest.Pick(t, real.Operators...).Action
		for i := range near.Operators {
			if o := &near.Operators[i]; o.Action == action && kind == 3 && !slices.Contains(o.Effects, f) {
				o.Pre = with(o.Pre)
			}
		}
		near.Operators = slices.DeleteFunc(near.Operators, func(o task.Operator) bool { return o.Action == action && kind == 2 })
		near.Moves = len(slices.DeleteFunc(slices.Clone(near.Operators), func(o task.Operator) bool { return o.Action < 0 }))
	}
	return &near
}

func TestLemmasOfNoPlanAreAcceptedOnlyIfTrue(t *testing.T) {
	testsize.Long(t)
	accepted, rejected := map[string]int{}, map[string]int{}
	kindOf := func(text string) string { return strings.Fields(text)[0] }
	proptest.Check(t, 400, func(t *rapid.T) {
		s, options := tasktest.Doubtful(t), tasktest.Options(t)
		options.Costs, options.NoMutexes = false, proptest.OneIn(t, 2)
		view := tasktest.View(t, s, options)
		if view.Unsolvable != "" || len(view.Sizes) == 0 {
			return
		}
		check := noPlanChecker(view)
		if _, solvable := tasktest.Optimum(s, false); !solvable {
			for _, text := range noPlanLemmas(view) {
				if accepted[kindOf(text)]++; check(text) != nil {
					t.Fatalf("%v:\n%s", check(text), text)
				}
			}
			return
		}
		for range 4 {
			for _, text := range noPlanLemmas(nearMiss(t, view)) {
				rejected[kindOf(text)]++
				for _, forged := range []string{text, damage(t, text), damage(t, text), damage(t, damage(t, text))} {
					if check(forged) == nil {
						t.Fatalf("there is a plan, but this was accepted:\n%s", forged)
					}
				}
			}
		}
	})
	if len(accepted) < 5 || len(rejected) < 5 {
		t.Errorf("not every kind was tried: %v were accepted, and %v rejected", accepted, rejected)
	}
}

// The prover's levels are the tightest that the checker can accept, so none can be made to claim more.
func TestNoLevelOfADeadEndTableCanBeTightened(t *testing.T) {
	view := tasktest.View(t, tasktest.Open(tasktest.Deliveries(4, 10)), task.Options{NoMutexes: true})
	proof, err := deadend.Find(t.Context(), view, deadend.Limits{})
	if proof == nil {
		t.Fatal("no proof: ", err)
	}
	check := noPlanChecker(view)
	lines := strings.SplitAfter(plainText(func(w *writer, m *work.Meter) { w.deadEnds(view, proof, m) }), "\n")
	at, live := 5, 0
	for _, table := range proof.Tables {
		at += 2
		for id := range table.Len() {
			if _, need, most := table.State(id); need < most {
				live++
				for _, levels := range [][2]int32{{need + 1, most}, {need, most - 1}} {
					forged := slices.Clone(lines)
					forged[at] = strings.Replace(lines[at], fmt.Sprint(need, most), fmt.Sprint(levels[0], levels[1]), 1)
					if check(strings.Join(forged, "")) == nil {
						t.Errorf("%q was accepted for %q", forged[at], lines[at])
					}
				}
			}
			at++
		}
	}
	if err := check(strings.Join(lines, "")); err != nil || live == 0 {
		t.Errorf("%d states were tried, and the true proof gives %v", live, err)
	}
}

func TestHugeLemmasOfNoPlanKeepTheBudget(t *testing.T) {
	check := noPlanChecker(tasktest.View(t, tasktest.Open(tasktest.Switches(3)), task.Options{}))
	for name, text := range map[string]string{
		"a weight":          "weights\n" + strings.Repeat("4294967295 ", 200_000) + "\n",
		"a count of states": "dead-ends\n-1\n0\n0\n1\n1\n2147483647\n",
		"a list of facts":   "dead-ends\n-1\n0\n" + strings.Repeat("0 ", 200_000) + "\n",
	} {
		if err := check(text); !budget.Overdrawn(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, text := range []string{"pair-parity\n\n9223372036854775799\n", "dead-ends\n-1\n0\n0\n9223372036854775799\n"} {
		if err := check(text); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
