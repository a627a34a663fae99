package task

import (
	"fmt"
	"slices"
)

// Name returns that of a variable, for a person.
func (t *Task) Name(v int32) string {
	if t.Sources[v].Var < 0 {
		return "the goal is met"
	}
	return t.System.Graph.Name(t.Sources[v].Var)
}

// IsFlag reports whether a variable's name says what its value 1 means.
func (t *Task) IsFlag(v int32) bool {
	g, source := t.System.Graph, t.Sources[v].Var
	return source < 0 || g.IsBool(g.Var(source)) && t.System.ValueNames[source] == nil
}

// Describe states a fact for a person.
func (t *Task) Describe(f Fact) string {
	switch source := t.Sources[f.Var]; {
	case t.System.ValueNames[source.Var] != nil:
		return t.System.ValueNames[source.Var][f.Value]
	case !t.IsFlag(f.Var):
		return fmt.Sprint(t.Name(f.Var), " = ", source.Least+int(f.Value))
	case f.Value == 0:
		return "not " + t.Name(f.Var)
	}
	return t.Name(f.Var)
}

// Spell is [Task.Describe] for the middle of a sentence, where the bare name of a flag does not read as a statement.
func (t *Task) Spell(f Fact) string {
	if t.IsFlag(f.Var) && t.Sources[f.Var].Var >= 0 {
		return fmt.Sprint(t.Name(f.Var), " = ", f.Value == 1)
	}
	return t.Describe(f)
}

// explainMutex says how the mutexes rule out the start or the goal.
func (t *Task) explainMutex(start []Fact) string {
	const how = ", as following the variables two at a time shows"
	if len(start) > 0 && t.Allows(start[0], start) { // so the last pass went forwards
		moves := "no moves"
		if len(t.Derivation.Passes) > 1 { // it left out those that lead to dead ends
			moves = "no moves that keep the goal within reach"
		}
		if what := t.mutexAmong(t.Goal); what != "" {
			return "the goal needs " + what + ", and " + moves + " bring that about" + how
		}
		for _, way := range t.Derivation.Free {
			marks := slices.ContainsFunc(way.Effects, func(f Fact) bool { return !t.isReal(f) && !t.Allows(f, nil) })
			if !marks {
				continue
			}
			if what := t.mutexAmong(way.Pre); what != "" {
				return "each way to meet the goal needs something that " + moves + " bring about, such as " + what + how
			}
		}
	}
	if what := t.mutexAmong(start); what != "" {
		return "the start has " + what + ", and no moves lead from that to the goal" + how
	}
	return "no moves lead from the start to the goal" + how
}

func (t *Task) isReal(f Fact) bool { return t.Sources[f.Var].Var >= 0 }

// mutexAmong spells one of some facts, or else two, that the mutexes rule out. It returns "" if there are none.
func (t *Task) mutexAmong(facts []Fact) string {
	facts = slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return !t.isReal(f) })
	for _, f := range facts {
		if !t.Allows(f, nil) {
			return t.Spell(f)
		}
	}
	for i, f := range facts {
		for _, other := range facts[:i] {
			if t.Mutexes.Has(t.Index(f), t.Index(other)) {
				return t.Spell(other) + " together with " + t.Spell(f)
			}
		}
	}
	return ""
}
