package levelfile

import (
	"context"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/decant/decant/internal/sys/infile"
	"github.com/decant/decant/puzzles/pddl"
)

// nowhere is the offset of a fault that belongs to no one line.
const nowhere = -1

// A source is a file as UTF-8 with "\n" line ends. Places in it are byte offsets.
type source struct {
	name  string
	text  string
	notes []string // about the file as a whole

	maxItems int    // in one list; 0 for no limit
	poll     func() // called at each value or line while the levels are sought; otherwise nil

	// The last offset looked up, and the line ends before it: look-ups run mostly forwards.
	cursor, lineEnds int
}

func readSource(ctx context.Context, files *infile.Files, path string) (*source, error) {
	data, err := files.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(data) || strings.Contains(data, "\r") || strings.Contains(data, "\x00") { // decoding copies it
		if err := files.Fits("decoding "+infile.Name(path), int64(len(data))); err != nil {
			return nil, err
		}
	}
	return decode(infile.Name(path), data)
}

func decode(name, data string) (*source, error) {
	src := &source{name: name}
	if strings.HasPrefix(data, "PK\x03\x04") || strings.HasPrefix(data, "\xd0\xcf\x11\xe0") {
		return nil, src.errorf(nowhere, "this is a workbook or an archive; save the sheet as CSV, or unpack it")
	}
	if strings.HasPrefix(data, `{\rtf`) {
		return nil, src.errorf(nowhere, "this is rich text; save it as plain text")
	}
	charset := wideEncoding(data)
	if charset != nil && len(data)%2 != 0 {
		return nil, src.errorf(nowhere, "this is not text, or it is UTF-16 that ends in the middle of a character")
	}
	data = strings.TrimPrefix(data, "\ufeff")
	if charset == nil && !utf8.ValidString(data) {
		charset = charmap.Windows1252
		src.notes = append(src.notes, "the file is not UTF-8, so it was read as Windows-1252")
	}
	if charset != nil {
		var text strings.Builder
		text.Grow(len(data))
		if _, err := io.Copy(&text, charset.NewDecoder().Reader(strings.NewReader(data))); err != nil {
			return nil, src.errorf(nowhere, "%w", err)
		}
		data = text.String()
	}
	// Joined files have byte order marks within them, and DOS ends a file with Ctrl-Z.
	src.text = strings.TrimSuffix(data, "\x1a")
	for _, change := range [][2]string{{"\ufeff", ""}, {"\r\n", "\n"}, {"\r", "\n"}} {
		src.text = strings.ReplaceAll(src.text, change[0], change[1])
	}
	src.text = withoutFence(src.text)
	if strings.ContainsRune(src.text, 0) {
		return nil, src.errorf(nowhere, "this is not a text file")
	}
	// Unlike characters that all decode to U+FFFD would become one colour.
	if at := strings.IndexRune(src.text, utf8.RuneError); at >= 0 && charset != nil {
		return nil, src.errorf(at, "a character cannot be decoded; save the file as UTF-8")
	}
	return src, nil
}

// withoutFence empties the first and last lines of text that was copied with its Markdown code fence.
func withoutFence(text string) string {
	const fence = "```"
	body := strings.TrimLeft(text, "\n")
	opening, _, _ := strings.Cut(body, "\n")
	inner, closed := strings.CutSuffix(strings.TrimRight(body[len(opening):], " \t\n"), fence)
	if !strings.HasPrefix(opening, fence) || !closed {
		return text
	}
	return text[:len(text)-len(body)] + inner
}

// wideEncoding recognises UTF-16 and UTF-32 by a byte order mark, and UTF-16 also by where its zero bytes fall.
func wideEncoding(data string) encoding.Encoding {
	head := data[:min(len(data), 4096)]
	switch {
	case strings.HasPrefix(head, "\xff\xfe\x00\x00"), strings.HasPrefix(head, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case strings.HasPrefix(head, "\xff\xfe"), strings.HasPrefix(head, "\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	var zeros [2]int
	for i := range len(head) {
		if head[i] == 0 {
			zeros[i%2]++
		}
	}
	switch least := len(head) / 32; {
	case zeros[1] > least+4*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > least+4*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func (s *source) isBlank() bool { return strings.TrimSpace(s.text) == "" }

func (s *source) isPDDL() bool {
	const enough = 16 << 10
	return pddl.Source{Data: []byte(s.text[:min(len(s.text), enough)])}.Kind() != pddl.NotPDDL
}

var (
	declaration = pattern(`\b(state|flag|var|boolean)s?\(\s*["'\w]`)
	statement   = pattern(`(?m)^[ \t]*(action|goal|require|minimize|maximize)\(`)
)

func (s *source) isScript() bool {
	const enough = 16 << 10
	head := s.text[:min(len(s.text), enough)]
	return strings.Contains(head, "(") && statement().MatchString(head) && declaration().MatchString(head)
}

func (s *source) step() {
	if s.poll != nil {
		s.poll()
	}
}

// line returns the number of the line that holds an offset.
func (s *source) line(at int) int {
	if at >= s.cursor {
		s.lineEnds += strings.Count(s.text[s.cursor:at], "\n")
	} else {
		s.lineEnds -= strings.Count(s.text[at:s.cursor], "\n")
	}
	s.cursor = at
	return s.lineEnds + 1
}

// A fault is bad input at a place.
type fault struct {
	file  string
	line  int // 0 if there is no one line
	cause error
}

func (f *fault) Error() string { return f.file + ": " + f.inFile() }
func (f *fault) Unwrap() error { return f.cause }

// inFile is the message without the file's name.
func (f *fault) inFile() string {
	if f.line == 0 {
		return f.cause.Error()
	}
	return fmt.Sprintf("line %d: %v", f.line, f.cause)
}

func (s *source) errorf(at int, format string, args ...any) error {
	f := &fault{file: s.name, cause: fmt.Errorf(format, args...)}
	if at != nowhere {
		f.line = s.line(at)
	}
	return f
}

// notef words a note about a place.
func (s *source) notef(at int, format string, args ...any) string {
	return fmt.Sprintf("line %d: ", s.line(at)) + fmt.Sprintf(format, args...)
}
