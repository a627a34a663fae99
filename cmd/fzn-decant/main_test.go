package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// TestMain lets the test binary run as the command.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_FZN_DECANT") != "" {
		main()
	}
	os.Exit(m.Run())
}

func command(t *testing.T, stdin string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env, cmd.Stdin = append(os.Environ(), "RUN_AS_FZN_DECANT=1", "GORACE=atexit_sleep_ms=0"), strings.NewReader(stdin)
	return cmd
}

// pigeons seats 20 pigeons in so many holes. With too few, no proof ends in time.
func pigeons(holes int, solve string) string {
	source := fmt.Sprintf("var 1..%d: top :: output_var;\n", holes)
	for i := range 20 {
		source += fmt.Sprintf("var 1..%d: x%d;\nconstraint int_le(x%[2]d, top);\n", holes, i)
		for j := range i {
			source += fmt.Sprintf("constraint int_ne(x%d, x%d);\n", i, j)
		}
	}
	return source + solve
}

func TestFlagsAndExitCodes(t *testing.T) {
	const three = "var 1..3: x :: output_var; solve satisfy;"
	for _, test := range []struct {
		args, source    string
		code, solutions int
		want            string
	}{
		{"-", three, 0, 1, ""},
		{"-a -f -p 2 -r -5 -b builtin -", three, 0, 3, "=========="},
		{"- -n 2", three, 0, 2, ""},
		{"-n 0 -", three, 0, 3, "=========="},
		{"-s -", three, 0, 1, "%%%mzn-stat: nSolutions=1\n"},
		{"-i -v -", "var 1..3: x :: output_var; solve minimize x;", 0, 1, "objective 1\n"},
		{"-", "constraint int_lt(1, 0); solve satisfy;", 0, 0, "=====UNSATISFIABLE====="},
		{"-t 50 -", pigeons(19, "solve satisfy;"), 0, 0, "=====UNKNOWN====="},
		{"--max-memory 32KiB -", pigeons(19, "solve satisfy;"), 0, 0, "memory budget"},
		{"--max-memory 10B -", three, 2, 0, "larger than the --max-memory"},
		{"-", "var float: f; solve satisfy;", 2, 0, "line 1: f is a float variable"},
		{"--backend nonesuch -", three, 2, 0, "nonesuch"},
		{"-n x -", three, 2, 0, "whole number"},
		{"missing.fzn", "", 2, 0, "missing.fzn"},
		{"", "", 2, 0, "name one FlatZinc file"},
	} {
		cmd := command(t, test.source, strings.Fields(test.args)...)
		out, err := cmd.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
			t.Fatal(err)
		}
		code, solutions := cmd.ProcessState.ExitCode(), strings.Count(string(out), "----------\n")
		if code != test.code || solutions != test.solutions || !strings.Contains(string(out), test.want) {
			t.Errorf("%s: exit code %d and\n%swant %d, %d solutions and %q", test.args, code, out, test.code, test.solutions, test.want)
		}
	}
}

func TestFullOutputIsNoFailedBackend(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer full.Close()
	for _, args := range [][]string{{"-"}, {"-a", "-"}} {
		cmd := command(t, "var 1..3: x :: output_var; solve satisfy;", args...)
		cmd.Stdout = full
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
			t.Errorf("%v: got %v, want exit code 2", args, err)
		}
	}
}

func TestTimeLimitHoldsWhileReading(t *testing.T) {
	cmd := command(t, "", "-t", "50", "-")
	cmd.Stdin = nil
	if _, err := cmd.StdinPipe(); err != nil { // it stays open until the command has ended
		t.Fatal(err)
	}
	if out, err := cmd.Output(); err != nil || string(out) != "=====UNKNOWN=====\n" {
		t.Errorf("got %q and the error %v", out, err)
	}
}

func TestTerminationPrintsTheBest(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	var out strings.Builder
	cmd := command(t, pigeons(25, "solve minimize top;"), "-v", "-")
	cmd.Stdout = &out
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(log); lines.Scan() && !strings.HasSuffix(lines.Text(), "objective 20"); {
	}
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, log) // Wait reports whatever went wrong
	if err := cmd.Wait(); err != nil || out.String() != "top = 20;\n----------\n" {
		t.Errorf("got %q and the error %v", &out, err)
	}
}
