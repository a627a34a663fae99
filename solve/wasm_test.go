package solve_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/testutil/tooltest"
)

// No timer fires in a busy loop under WebAssembly, so there only the work meter can notice a deadline.
func TestTimeoutHoldsUnderWebAssembly(t *testing.T) {
	testsize.Long(t)
	node := tooltest.Require(t, "node")
	t.Parallel()
	program := filepath.Join(t.TempDir(), "deadline.wasm")
	// These are the flags of "make cross": they compile sooner, and share the cache of that and of linting.
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=all=-N -l -dwarf=false", "-o", program, "./testdata/deadline")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	run := exec.CommandContext(ctx, node, filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js"), program)
	run.Env = []string{} // Go's loader has room for only a small environment
	if out, err := run.CombinedOutput(); err != nil || string(out) != "unknown the timeout was reached true <nil>\n" {
		t.Errorf("%v: %s", err, out)
	}
}
