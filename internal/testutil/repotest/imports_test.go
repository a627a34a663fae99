package repotest

import (
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the wings from the bottom up. A wing is a folder at the top of the module or of internal.
var layers = [][]string{
	{"work", "ir", "spell"},
	{"model", "sys", "cdcl", "lp"},
	{"unwrap", "cp"},
	{"check", "compile", "backends", "encode"},
	{"plan", "optimize"},
	{"solve", "verify", "puzzles"},
	{"game", "lang", "examples"},
	{"cli", "bench", "testutil"},
	{"cmd"},
}

func wingOf(path string) string {
	wing, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	return wing
}

func layerOf(wing string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, wing) })
}

// eachImport visits what our packages import from each other, and with all set, what they depend on in any way.
func eachImport(t *testing.T, all bool, visit func(from, to string)) {
	for _, p := range listPackages(t) {
		if all {
			p.Imports = p.Deps
		}
		for _, imported := range p.Imports {
			from, ours := p.path()
			if first, _, _ := strings.Cut(imported, "/"); ours && strings.Contains(first, ".") {
				visit(from, strings.TrimPrefix(imported, module))
			}
		}
	}
}

func isOtherModule(path string) bool { return strings.Contains(wingOf(path), ".") }

func TestImportsRunDownwards(t *testing.T) {
	eachImport(t, false, func(from, to string) {
		switch wing := wingOf(from); {
		case layerOf(wing) < 0:
			t.Errorf("%s is in no layer", wing)
		case isOtherModule(to):
			if layerOf(wing) < layerOf("game") && wing != "puzzles" {
				t.Errorf("%s is part of the library, but imports %s", from, to)
			}
		case layerOf(wingOf(to)) > layerOf(wing), wingOf(to) == "testutil" && wing != "testutil":
			t.Errorf("%s imports %s, which is above it", from, to)
		}
	})
}

// TestTheCheckerStandsAlone keeps solvers, searches and encoders out of what must be trusted.
func TestTheCheckerStandsAlone(t *testing.T) {
	eachImport(t, true, func(from, to string) {
		if wing := wingOf(from); (wing == "check" || wing == "verify") && !slices.Contains([]string{"check", "unwrap", "model", "ir", "work"}, wingOf(to)) {
			t.Errorf("%s depends on %s", from, to)
		}
	})
}

func TestPuzzlesUseThePublicAPI(t *testing.T) {
	eachImport(t, false, func(from, to string) {
		switch wing := wingOf(from); {
		case wing == "puzzles" && !isOtherModule(to) && !slices.Contains([]string{"puzzles", "model", "spell"}, wingOf(to)):
			t.Errorf("%s must be written with package model alone, but imports %s", from, to)
		case wing == "examples" && strings.HasPrefix(to, "internal/"):
			t.Errorf("%s must be written with the public API, but imports %s", from, to)
		}
	})
}

// TestKindsKeepToThemselves holds each kind's statements apart, and keeps the commands from knowing a kind.
func TestKindsKeepToThemselves(t *testing.T) {
	const kinds = "internal/game/kinds/"
	statements := 0
	eachImport(t, false, func(from, to string) {
		within, isKind := strings.CutPrefix(from, kinds)
		switch wing := wingOf(from); {
		case isKind && strings.Contains(within, "/"): // the plain rules, or a search
			statements++
			if slices.Contains([]string{"model", "ir", "solve", "check"}, wingOf(to)) || path.Dir(to) == path.Dir(from) {
				t.Errorf("%s must share no code with the puzzle's other statements, but imports %s", from, to)
			}
		case isKind, from+"/" == kinds, wing != "game" && wing != "cli":
		case wingOf(to) == "puzzles", strings.HasPrefix(to, kinds) && wing == "game":
			t.Errorf("%s serves every kind, but imports %s", from, to)
		}
	})
	if statements == 0 {
		t.Errorf("no kind under %s has statements of its own", kinds)
	}
}
