package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestALimitOnAddressesIsLeftWhole(t *testing.T) {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector needs terabytes of addresses")
	}
	dir := t.TempDir()
	writeFile(t, dir, "loop.star", "print('running')\nwhile True:\n  pass\n")
	command := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -S -v 8388608 && exec decant solve loop.star --timeout 20s")
	command.Dir = dir
	stderr, err := command.StderrPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("cannot start")
	}
	t.Cleanup(func() { _ = command.Wait() }) // the test's context has ended it
	if line, err := bufio.NewReader(stderr).ReadString('\n'); !strings.HasSuffix(line, ": running\n") {
		t.Fatalf("the first line is %q, %v", line, err)
	}
	field := func(file, name string) int64 {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", command.Process.Pid, file))
		match := regexp.MustCompile(name + `\s+(\d+)`).FindSubmatch(text)
		if match == nil {
			t.Fatalf("no %s in %q, %v", name, text, err)
		}
		n, _ := strconv.ParseInt(string(match[1]), 10, 64)
		return n
	}
	if limit, taken := field("limits", "Max address space"), field("status", "VmSize:")<<10; limit != 8<<30 || taken >= 4<<30 {
		t.Errorf("%d bytes of addresses are taken, of %d", taken, limit)
	}
}
