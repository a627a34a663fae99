package puzzlefile

import (
	"strconv"
	"strings"

	"github.com/decant/decant/internal/puzzle"
)

var (
	identifier = pattern(`^[\pL_][\pL\pN_ .\-\[\]]*$|^\d+$`)
	tubeLabel  = pattern(`(?i)^(?:(tube|bottle|vial|flask|stack|row|t|b)s?[ _]?)?\[?(\d{1,9})\]?$`)
	// labelled matches "Tube 1", "1." and "1)" at the start of a line.
	labelled = pattern(`(?i)^\s*((?:tube|bottle|vial|flask|stack)[ _]?\d{1,9})(?:\s*[,;|]|\s|$)|^\s*(\d{1,3})[.)](?:\s|$)`)
)

// cutLabel finds the label in "Tube 1: ...", "bottles[0] = ..." or "capacity: 4", and where the rest starts.
func cutLabel(line string) (label string, rest int) {
	head := line[:min(len(line), maxLabel)]
	for {
		i := strings.IndexAny(head[rest:], ":=：")
		if i < 0 || strings.HasPrefix(head[rest+i:], "::") || !identifier().MatchString(strings.TrimSpace(head[rest:rest+i])) {
			break
		}
		label, rest = strings.TrimSpace(head[rest:rest+i]), rest+i+1
		if head[rest-1] != ':' && head[rest-1] != '=' {
			rest += len("：") - 1
		}
		if !strings.EqualFold(label, "input") { // as in "Input: heightMap = [...]"
			return label, rest
		}
	}
	if match := labelled().FindStringSubmatch(head); match != nil && label == "" {
		return match[1] + match[2], len(match[0])
	}
	return label, rest
}

// lastWord drops the "const" of "const tubes".
func lastWord(label string) string { return label[strings.LastIndexByte(label, ' ')+1:] }

// readLabel reports whether what follows a label is a tube. If not, it has been taken as a setting.
func (t *textReader) readLabel(label string, rest scanner) (isTube bool) {
	if match := tubeLabel().FindStringSubmatch(label); match != nil {
		number, _ := strconv.Atoi(match[2])
		if t.lastLabel != nil && number != *t.lastLabel+1 {
			t.fail(t.src.errorf(rest.at, "number %d comes after number %d; list them all, in order", number, *t.lastLabel))
		}
		t.lastLabel = &number
		if len(match[1]) > 1 && !strings.EqualFold(match[1], "row") {
			t.kind = puzzle.WaterSort
		}
		return true
	}
	text := strings.TrimRight(rest.rest(), " \t,;")
	v := value{t.src, rest.at + len(text) - len(strings.TrimLeft(text, " \t")), rest.at + len(text)}
	if scanned, err := rest.value(0); err != nil || scanned.end != v.end {
		// Bare text that is no one value must not be taken for a list or a string.
		for v.at < v.end && (!v.isScalar() || v.isString()) {
			v.at++
		}
	}
	switch own := ownKey(label); {
	case len([]rune(label)) == 1 || strings.EqualFold(label, "tube") || strings.EqualFold(label, "bottle"):
		return true
	case v.at == v.end:
		t.imply(label)
		return false
	case own == "empty" && isPadding(v.text()), own == "tubes" && !isDigits(v.raw()):
		return true
	case own == "" && (isPadding(v.text()) || v.isList() || strings.ContainsAny(v.raw(), " \t,;|")):
		return true
	}
	t.set(label, v)
	return false
}
