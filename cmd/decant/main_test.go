package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"decant": main})
}

// TestScripts runs the command as a process. In the scripts, "exit N ARGS" runs decant and wants exit code N.
func TestScripts(t *testing.T) {
	data, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", data)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exit": func(ts *testscript.TestScript, _ bool, args []string) {
			code, err := 0, ts.Exec("decant", args[1:]...)
			if exit, exited := errors.AsType[*exec.ExitError](err); exited {
				code, err = exit.ExitCode(), nil
			}
			if ts.Check(err); strconv.Itoa(code) != args[0] {
				ts.Fatalf("exit code %d, want %s", code, args[0])
			}
		}},
	})
}
