package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/decant/decant/internal/game/render"
)

func (a *app) addJSONFlag(command *cobra.Command) {
	command.Flags().BoolVar(&a.json, "json", false, "print JSON, and nothing else, on standard output")
}

// printJSON writes a value as one line. What JSON allows in a string but a terminal would obey is escaped too.
func (a *app) printJSON(value any) error {
	rest, err := json.Marshal(value)
	if err != nil {
		return err
	}
	obeyed := func(r rune) bool {
		return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)
	}
	line := make([]byte, 0, len(rest)+1)
	for at := bytes.IndexFunc(rest, obeyed); at >= 0; at = bytes.IndexFunc(rest, obeyed) {
		r, size := utf8.DecodeRune(rest[at:])
		line, rest = fmt.Appendf(line, `%s\u%04x`, rest[:at], r), rest[at+size:]
	}
	_, err = a.stdout.Write(append(append(line, rest...), '\n'))
	return err
}

// printer returns the way to show what a script prints: on standard error, in place of any status line.
func (a *app) printer() func(text string) {
	erase := ""
	if render.NewTerminal(a.stderr).Interactive() {
		erase = "\r\x1b[K"
	}
	return func(text string) { fmt.Fprintln(a.stderr, erase+strings.Join(cleanLines(text), "\n")) }
}

func cleanLines(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = render.Clean(strings.ReplaceAll(line, "\t", "  "))
	}
	return lines
}

// note writes a message to standard error. It may hold users' text.
func (a *app) note(format string, args ...any) {
	lines := cleanLines(strings.TrimSpace(fmt.Sprintf(format, args...)))
	fmt.Fprintln(a.stderr, "decant:", strings.Join(lines, "\n  "))
}
