//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"

	"github.com/decant/decant/internal/sys/atomicfile"
)

// Each solver is made to print its objective. MiniZinc could work that out from a solution, but release 2.6.4
// cannot read some of its own output models. FlatZinc is streamed, since a child's peak memory reads no lower than ours.

var solveItem = regexp.MustCompile(`(?:minimize|maximize) +(-?\w+);\s*$`)

// objectiveName returns the variable or the constant that a FlatZinc file optimises, or "".
func objectiveName(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	tail, err := io.ReadAll(io.NewSectionReader(f, max(size-1024, 0), 1024))
	if match := solveItem.FindSubmatch(tail); match != nil {
		return string(match[1]), err
	}
	return "", err
}

// showObjective copies a FlatZinc file, with its objective among the variables to print.
func showObjective(from, to string) error {
	name, err := objectiveName(from)
	if err != nil {
		return err
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	declaration := regexp.MustCompile(`^var [^:]+: ` + name + `\b`)
	return atomicfile.Write(to, func(w io.Writer) error {
		lines, out := bufio.NewScanner(in), bufio.NewWriter(w)
		lines.Buffer(nil, 1<<30)
		for lines.Scan() {
			line := lines.Bytes()
			if name != "" && bytes.Contains(line, []byte(name)) && !bytes.Contains(line, []byte("output_var")) {
				line = declaration.ReplaceAll(line, []byte("$0 :: output_var"))
			}
			fmt.Fprintf(out, "%s\n", line)
		}
		return errors.Join(lines.Err(), out.Flush())
	})
}

// objectiveOf reads the objective in a solution of a file from [showObjective].
func objectiveOf(solution, path string) (int, error) {
	name, err := objectiveName(path)
	if err != nil {
		return 0, err
	}
	if match := regexp.MustCompile(`(?m)^` + name + ` = (-?\d+);`).FindStringSubmatch(solution); match != nil {
		name = match[1]
	}
	return strconv.Atoi(name)
}
