//go:build linux

package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestConditionalEffectsPickTheirOwnSearch(t *testing.T) {
	const (
		variable = "begin_variable\nvar0\n-1\n2\nAtom at(a, b, c, d)\n<none of those>\nend_variable\n"
		plain    = "begin_operator\nmove a b c d e\n1\n1 0\n1\n0 0 0 1\n1\nend_operator\n"
		guarded  = "begin_operator\nflip\n0\n1\n1 1 0 0 -1 1\n1\nend_operator\n"
	)
	both := downward{search: "first", conditional: "second"}
	for _, c := range []struct {
		planner   downward
		sas, want string
	}{
		{both, variable + plain + variable, "first"},
		{both, variable + plain + guarded, "second"},
		{downward{search: "only"}, guarded, "only"},
	} {
		path := filepath.Join(t.TempDir(), "sas")
		if err := os.WriteFile(path, []byte(c.sas), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := c.planner.searchFor(path); err != nil || got != c.want {
			t.Errorf("%q: got %q, %v, want %q", c.sas, got, err, c.want)
		}
	}
}
