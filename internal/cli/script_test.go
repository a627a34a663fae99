package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

// A failure here means that files which users have stored no longer verify, most likely because an operator or a builtin
// builds another expression. Undo the change, or make it a new version.
func TestStoredFilesOfScripts(t *testing.T) {
	const stored = "../../testdata/stored/script/"
	claims := map[string]struct{ set, claim string }{
		"cellar.optimal-cost": {"", "there is a plan of cost 4, and none is cheaper"},
		"cellar.none-exactly": {"", "there is no plan of exactly 2 moves"},
		"cellar.unsolvable":   {"--set strong=False --set casks=1,0,2", "there is no plan of any length"},
		"cellar.plan":         {"", "there is a plan of 3 moves"},
		"dials.optimal":       {"", "there is a plan of 4 moves, and none is shorter"},
		"dials.unsolvable":    {"--set target=3,-1,5", "there is no plan of any length"},
		"dials.plan":          {"", "there is a plan of 4 moves"},
		"lockers.optimal":     {"", "there is a plan of 7 moves, and none is shorter"},
	}
	files, _ := filepath.Glob(stored + "*.*.*")
	if len(files) != 9 {
		t.Errorf("the files are %v", files)
	}
	for _, file := range files {
		parts, flag := strings.Split(filepath.Base(file), "."), "--certificate"
		if parts[1] == "plan" {
			flag = "--plan"
		}
		want, known := claims[parts[0]+"."+parts[1]]
		code, v := runJSON(t, append([]string{"verify", stored + parts[0] + ".star", flag, file}, strings.Fields(want.set)...)...)
		if claim, _ := v["claim"].(string); !known || code != exitYes || !strings.HasPrefix(claim, want.claim) {
			t.Errorf("%s: exit %d, %v", file, code, v)
		}
	}
}
