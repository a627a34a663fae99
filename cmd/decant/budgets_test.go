//go:build unix

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const smallLevel = `{"capacity": 2, "tubes": [["a","b"],["b","a"],[]]}` + "\n"

// decant returns a command that is killed if it hangs.
func decant(t *testing.T, dir, args string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, "decant", strings.Fields(args)...)
	command.Dir = dir
	return command
}

func writeFile(t *testing.T, dir, name, text string) {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTimeoutEndsAWaitForInput(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "level", smallLevel)
	if err := syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{
		"solve X", "check X --steps 1", "prove X", "export X --steps 1", "hint X", "hint level --played X", "audit X", "compare X",
		"verify X --plan 1->3", "verify level --plan X", "verify level --certificate X",
	} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			for _, input := range []string{"-", "fifo"} {
				command := decant(t, dir, strings.Replace(args, "X", input, 1)+" --timeout 20ms")
				if _, err := command.StdinPipe(); err != nil {
					t.Fatal(err)
				}
				if out, err := command.CombinedOutput(); command.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), "the timeout was reached") {
					t.Errorf("%s: %v: %s", input, err, out)
				}
			}
		})
	}
}

func TestBudgetsEndTheReadingOfAPack(t *testing.T) {
	const levels = 100_000
	dir := t.TempDir()
	writeFile(t, dir, "lines", strings.Repeat(smallLevel, levels))
	writeFile(t, dir, "array", "["+strings.Repeat(smallLevel+",", levels)+"]")
	writeFile(t, dir, "text", strings.Repeat("Level 1\nred blue blue blue\nblue red red red\n-\n", levels))
	for _, pack := range []string{"lines", "array", "text", "."} {
		for args, want := range map[string]string{
			"solve --level 1 --max-memory 1MiB": "reading ", "audit --max-memory 1MiB": "reading ", "compare --max-memory 1MiB": "reading ",
			"solve --level 0 --timeout 1ms": "the timeout was reached",
		} {
			command := decant(t, dir, args+" "+pack)
			if out, err := command.CombinedOutput(); command.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), "gave up: "+want) {
				t.Errorf("%s %s: %v: %.200s", args, pack, err, out)
			}
		}
	}
}

func TestSignalEndsTheSearchForDuplicates(t *testing.T) {
	const levels = 50_000
	dir := t.TempDir()
	writeFile(t, dir, "pack", strings.Repeat(smallLevel, levels))
	command, stderr := decant(t, dir, fmt.Sprint("audit pack --json --shard 1/", levels-1)), new(strings.Builder)
	command.Stderr = stderr
	stdout, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("cannot start")
	}
	lines := bufio.NewReader(stdout)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if err := command.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(lines)
	if err := command.Wait(); command.ProcessState.ExitCode() != 3 || len(rest) > 0 || !strings.Contains(stderr.String(), "1 level to go: interrupted") {
		t.Errorf("%v: %s%s", err, rest, stderr)
	}
}

const smallScript = "on = flag('on', False)\naction('press', set = {on: True})\ngoal(on)\n"

func TestBudgetsEndAScript(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "small.star", smallScript)
	writeFile(t, dir, "loop.star", "while True:\n  pass\n")
	writeFile(t, dir, "hoard.star", "all = []\nwhile True:\n  all.append([0] * 100000)\n")
	writeFile(t, dir, "show.star", smallScript+"def draw(value):\n  while True:\n    pass\nshow(draw)\n")
	const loop, hoard = "the timeout was reached; the script was stopped at loop.star", "passed the memory budget of 8 MiB; the script was stopped at hoard.star:"
	for args, want := range map[string]string{
		"solve loop.star --timeout 20ms --json":           `{"status":"unknown"`,
		"audit small.star loop.star --timeout 20ms":       loop,
		"compare loop.star --timeout 20ms":                loop,
		"solve hoard.star --max-memory 8MiB":              hoard,
		"compare small.star hoard.star --max-memory 8MiB": hoard,
		"hint show.star --engine bfs --timeout 100ms":     "the timeout was reached",
	} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			command := decant(t, dir, args)
			if out, err := command.CombinedOutput(); command.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), want) {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}

func TestSignalEndsAScript(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "loop.star", "print('running')\nwhile True:\n  pass\n")
	command := decant(t, dir, "solve loop.star")
	stderr, err := command.StderrPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("cannot start")
	}
	lines := bufio.NewReader(stderr)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if err := command.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(lines)
	if err := command.Wait(); command.ProcessState.ExitCode() != 3 || !strings.Contains(string(rest), "gave up: interrupted") {
		t.Errorf("%v: %s", err, rest)
	}
}
