package cli

import (
	"fmt"
	"os"

	"github.com/decant/decant/internal/sys/atomicfile"
	"github.com/decant/decant/internal/work/budget"
)

// An outputFile is a file that a flag asks for. Its path is empty if the flag was not given.
type outputFile struct{ flag, path string }

// stdoutFile returns the regular file that standard output was redirected to, or nil.
func (a *app) stdoutFile() os.FileInfo {
	if file, isFile := a.stdout.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}

// declareOutputs finds out whether the files can be written without harm to each other, and keeps them from being
// opened as inputs. So call it before reading anything.
func (a *app) declareOutputs(outputs ...outputFile) error {
	for _, output := range outputs {
		switch output.path {
		case "":
			continue
		case "-":
			return fmt.Errorf("%s takes the name of a file, not -", output.flag)
		}
		if info, err := os.Stat(output.path); err == nil && os.SameFile(info, a.stdoutFile()) {
			return fmt.Errorf("%s names the file that standard output goes to", output.flag)
		} else if err == nil {
			a.files.AddOutput(output.flag, info)
		}
		for _, earlier := range a.outputs {
			if atomicfile.Collide(earlier.path, output.path) {
				return fmt.Errorf("%s and %s name the same file", earlier.flag, output.flag)
			}
		}
		if err := atomicfile.Probe(output.path); err != nil {
			return err
		}
		a.outputs = append(a.outputs, output)
	}
	return nil
}

// unwritten reports a file that could not be written, or a picture that could not be drawn, once the work was done. The answer is still printed.
func (a *app) unwritten(err error) error {
	if err == nil {
		return nil
	}
	if reason, spent := budget.Spent(err); spent {
		a.note("gave up: %s", reason)
		return exitGaveUp
	}
	a.note("%v", err)
	return exitBadInput
}
