package repotest

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/decant/decant/internal/cli"
)

var addToAPI = flag.Bool("add", false, "add what is new to the API listing")

const apiListing = root + "/testdata/api.txt"

// TestAPIIsKept compares the exported API, the command line and the JSON keys with the stored listing. Each line is one promise,
// so an incompatible change shows as a line that is gone. Lines can be added with -add, but never removed by it.
func TestAPIIsKept(t *testing.T) {
	stored, err := os.ReadFile(apiListing)
	if err != nil {
		t.Fatal(err)
	}
	kept := strings.FieldsFunc(string(stored), func(r rune) bool { return r == '\n' })
	current := slices.Concat(goAPI(t), commandAPI(t, nil), jsonAPI(t))
	for _, line := range kept {
		if !slices.Contains(current, line) {
			t.Errorf("removed or changed: %s", line)
		}
	}
	for _, line := range current {
		if slices.Contains(kept, line) {
			continue
		}
		if kept = append(kept, line); !*addToAPI {
			t.Errorf("new; if it is to be kept for good, run this test with -add: %s", line)
		}
	}
	if *addToAPI {
		slices.Sort(kept)
		if err := os.WriteFile(apiListing, []byte(strings.Join(kept, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func goAPI(t *testing.T) []string {
	packages, exports := listPackages(t), map[string]string{}
	for _, p := range packages {
		exports[p.ImportPath] = p.Export
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var lines []string
	for _, p := range packages {
		if !p.public() {
			continue
		}
		pkg, err := compiled.Import(p.ImportPath)
		if err != nil {
			t.Fatal(err)
		}
		path, _ := p.path()
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, promise := range promises(object) {
					lines = append(lines, path+": "+promise)
				}
			}
		}
	}
	return lines
}

func promises(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", object.Name(), typeText(object.Type()), object.Val().ExactString())}
	case *types.Func:
		return []string{"func " + object.Name() + typeParameters(object.Signature().TypeParams()) + signature(object.Signature())}
	case *types.TypeName:
		if named, isNamed := object.Type().(*types.Named); isNamed {
			return typePromises(named)
		}
		return []string{fmt.Sprintf("type %s = %s", object.Name(), typeText(types.Unalias(object.Type())))}
	}
	return []string{fmt.Sprintf("var %s %s", object.Name(), typeText(object.Type()))}
}

func typePromises(named *types.Named) []string {
	name := named.Obj().Name()
	head := "type " + name + typeParameters(named.TypeParams())
	var lines []string
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		lines = append(lines, head+" struct")
		if types.Comparable(named) {
			lines = append(lines, head+" is comparable")
		}
		for field := range underlying.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), typeText(field.Type())))
			}
		}
	case *types.Interface: // one line, since a further method breaks those who implement it
		var methods []string
		for method := range underlying.Methods() {
			if methods = append(methods, "sealed"); method.Exported() {
				methods[len(methods)-1] = method.Name() + signature(method.Signature())
			}
		}
		lines = append(lines, head+" interface { "+strings.Join(slices.Compact(methods), "; ")+" }")
	default:
		lines = append(lines, head+" "+typeText(underlying))
	}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, fmt.Sprintf("method (%s) %s%s", typeText(method.Signature().Recv().Type()), method.Name(), signature(method.Signature())))
		}
	}
	return lines
}

func typeText(t types.Type) string {
	if s, isFunc := t.(*types.Signature); isFunc {
		return "func" + signature(s)
	}
	return types.TypeString(t, (*types.Package).Name)
}

// signature leaves out the names of parameters, which no caller depends on.
func signature(s *types.Signature) string {
	list := func(tuple *types.Tuple, variadic bool) string {
		var texts []string
		for v := range tuple.Variables() {
			texts = append(texts, typeText(v.Type()))
		}
		if variadic {
			texts[len(texts)-1] = "..." + strings.TrimPrefix(texts[len(texts)-1], "[]")
		}
		return "(" + strings.Join(texts, ", ") + ")"
	}
	return strings.TrimSuffix(list(s.Params(), s.Variadic())+" "+list(s.Results(), false), " ()")
}

func typeParameters(list *types.TypeParamList) string {
	var texts []string
	for parameter := range list.TypeParams() {
		texts = append(texts, parameter.Obj().Name()+" "+typeText(parameter.Constraint()))
	}
	if texts == nil {
		return ""
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

var (
	helpFlag    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+) `)
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z]+) `)
)

// commandAPI lists a command's flags and subcommands as its help shows them.
func commandAPI(t *testing.T, path []string) []string {
	var out strings.Builder
	if code := cli.Main(append(slices.Clone(path), "--help"), nil, &out, &out); code != 0 {
		t.Fatalf("%v --help: exit %d: %s", path, code, &out)
	}
	name := strings.Join(append([]string{"decant"}, path...), " ")
	if !strings.Contains(out.String(), "\nExamples:\n") {
		t.Errorf("%s --help has no examples", name)
	}
	before, flags, _ := strings.Cut(out.String(), "\nFlags:\n")
	_, commands, _ := strings.Cut(before, "\nAvailable Commands:\n")
	var lines []string
	for _, match := range helpFlag.FindAllStringSubmatch(flags, -1) {
		lines = append(lines, name+": "+match[1])
	}
	for _, match := range helpCommand.FindAllStringSubmatch(commands, -1) {
		if lines = append(lines, name+": "+match[1]); match[1] != "help" && match[1] != "completion" {
			lines = append(lines, commandAPI(t, append(slices.Clone(path), match[1]))...)
		}
	}
	return lines
}

var jsonTag = regexp.MustCompile("`json:\"(\\w+)")

// jsonAPI lists the keys of the types that the commands print.
func jsonAPI(t *testing.T) []string {
	var lines []string
	for output, file := range map[string]string{
		"result": "game/result.go", "move": "game/kinds/pouring/move.go", "puzzle": "game/kinds/levelfile/marshal_test.go", "hint": "game/hint/hint.go",
		"audit": "game/pack/audit.go", "compare": "game/compare/compare.go", "verify": "cli/verify.go", "backends": "cli/backends.go",
		"call": "game/puzzle.go",
	} {
		for _, match := range jsonTag.FindAllStringSubmatch(read(t, "internal/"+file), -1) {
			lines = append(lines, "json: "+output+"."+match[1])
		}
	}
	// The keys that kinds add are looked for in what they print.
	for _, sample := range []struct{ output, command, puzzle string }{
		{"result", "solve --puzzle script", `maximize(var("x", 0, 1))`},
		{"result", "solve", `{"heights": [[1]]}`}, {"result", "solve", "ab\nba\n-"},
		{"result", "solve", `{"tubes": ["a", ""], "capacities": [1, 2]}`}, {"hint", "hint", "caa\ncba\ncbb\n-"},
	} {
		var out bytes.Buffer
		var keys map[string]any
		cli.Main(append(strings.Fields(sample.command), "-", "--json"), strings.NewReader(sample.puzzle), &out, io.Discard)
		if err := json.Unmarshal(out.Bytes(), &keys); err != nil {
			t.Fatal(err)
		}
		for key := range keys {
			if !slices.Contains(lines, "json: result."+key) {
				lines = append(lines, "json: "+sample.output+"."+key)
			}
		}
	}
	return lines
}
