package levelfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/decant/decant/internal/spell"
)

// The values of the key "puzzle".
const (
	sortKind = "watersort"
	jugKind  = "jugs"
	rainKind = "rainwater"
)

// The values of the enumerated keys. Pour rules and goals are in the order of their constants.
var (
	kinds     = []string{sortKind, jugKind, rainKind}
	pourRules = []string{"partial", "whole", "single"}
	goals     = []string{"full", "gathered", "mono"}
)

// The keys of each kind of puzzle, by their own names.
var (
	commonKeys = []string{"puzzle", "name", "par", "expect"}
	keysOf     = map[string][]string{
		sortKind: {"tubes", "capacity", "capacities", "pour", "goal", "empty", "count", "topFirst"},
		jugKind:  {"capacities", "start", "tap", "goal", "forbid"},
		rainKind: {"heights"},
	}
	inheritedKeys = []string{"puzzle", "capacity", "pour", "goal", "empty", "topFirst", "tap"}
)

// ownKey returns our name for a key that other programs spell their own way, or "" if the key is unknown.
func ownKey(key string) string {
	switch key = squash(key); key {
	case "puzzle", "expect", "levels", "capacities", "pour", "goal", "start", "tap", "forbid":
		return key
	case "name", "title", "id", "level":
		return "name"
	case "par", "minmoves", "optimalmoves":
		return "par"
	case "tubes", "bottles", "stacks", "board", "vials", "flasks", "containers":
		return "tubes"
	case "capacity", "tubecapacity", "bottlecapacity", "tubesize", "bottlesize", "tubeheight", "stackheight":
		return "capacity"
	case "empty", "emptytubes", "emptybottles":
		return "empty"
	case "ntubes", "nbottles", "numtubes", "numbottles", "tubecount", "bottlecount":
		return "count"
	case "topfirst":
		return "topFirst"
	case "heights", "heightmap":
		return "heights"
	}
	return ""
}

// squash makes minMoves, min_moves and "Min moves" the same word.
func squash(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// choose returns the index of word among choices, or 0 if word is empty.
func choose(what, word string, choices []string) (int, error) {
	if word == "" {
		return 0, nil
	}
	if i := slices.Index(choices, squash(word)); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%s cannot be %.40q; it is one of %s%s", what, word, strings.Join(choices, ", "), spell.Suggest(word, choices))
}

// maxUnknownKeys bounds the warnings about one object.
const maxUnknownKeys = 20

// A field is a key as it was written, with its value.
type field struct {
	key string
	value
}

// fields are the settings of one puzzle, from a JSON object or from "key: value" lines.
type fields struct {
	known   map[string]field // by own key; a null is left out
	unknown []field
	notes   []string
}

func (v value) fields() (fields, error) {
	var f fields
	var err error
	for key, member := range v.members() {
		if problem := f.add(key, member); err == nil {
			err = problem
		}
	}
	return f, err
}

func (f *fields) add(key string, v value) error {
	own := ownKey(key)
	if own == "" || own == "name" && key != own && !v.isScalar() {
		if len(f.unknown) < maxUnknownKeys {
			f.unknown = append(f.unknown, field{key, v})
		}
		return nil
	}
	if own == "tubes" && isDigits(v.raw()) {
		own = "count"
	}
	earlier, repeated := f.known[own]
	switch {
	case repeated && earlier.key == key:
		return v.errorf("the key %q is given twice", key)
	case v.isNull():
		return nil
	case repeated && own != "name" && own != "par":
		return v.errorf("the keys %q and %q say the same thing; keep one", earlier.key, key)
	case repeated:
		used := earlier
		if key == own {
			used = field{key, v}
		}
		if own == "par" && earlier.plain() != v.plain() && len(f.notes) < maxUnknownKeys {
			f.notes = append(f.notes, v.src.notef(v.at, "%q and %q differ; %q is taken as the par", earlier.key, key, used.key))
		}
		f.known[own] = used
		return nil
	}
	if f.known == nil {
		f.known = map[string]field{}
	}
	f.known[own] = field{key, v}
	return nil
}

// inherit takes the rules of a pack, but for those that f has of its own.
func (f *fields) inherit(pack fields) {
	for _, key := range inheritedKeys {
		if rule, ok := pack.known[key]; ok && !f.has(key) && (key != "capacity" || !f.has("capacities")) {
			if f.known == nil {
				f.known = map[string]field{}
			}
			f.known[key] = rule
		}
	}
}

func (f fields) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { _, ok := f.known[key]; return ok })
}

// warnings names each key that is not among the allowed ones or the common ones.
func (f fields) warnings(allowed []string) []string {
	allowed = slices.Concat(allowed, commonKeys)
	ignored := slices.Clone(f.unknown)
	for own, field := range f.known {
		if !slices.Contains(allowed, own) {
			ignored = append(ignored, field)
		}
	}
	slices.SortFunc(ignored, func(a, b field) int { return a.at - b.at })
	notes := slices.Clone(f.notes)
	for _, field := range ignored {
		notes = append(notes, field.src.notef(field.at, "unknown key %.40q is ignored%s", field.key, spell.Suggest(field.key, allowed)))
	}
	return notes
}

// missing returns the end of a message about a key that is not there.
func (f fields) missing(keys ...string) string {
	for _, field := range f.unknown {
		if hint := spell.Suggest(field.key, keys); hint != "" {
			return fmt.Sprintf("; there is an unknown key %.40q%s", field.key, hint)
		}
	}
	return ""
}

// count reads a number that cannot be negative. It is nil if the key is absent.
func (f fields) count(key string) (*int, error) {
	field, ok := f.known[key]
	if !ok {
		return nil, nil
	}
	n, err := field.int(field.key)
	if err == nil && n < 0 {
		err = field.errorf("%s is %d; it cannot be negative", field.key, n)
	}
	if err != nil {
		return nil, err
	}
	return &n, nil
}

// choice settles an enumerated key between the file and its flag, which has been validated. It is 0 if neither has it.
func (f fields) choice(key, flag string, choices []string) (int, error) {
	flagged, _ := choose(key, flag, choices)
	field, ok := f.known[key]
	if !ok {
		return flagged, nil
	}
	if field.text() == "" {
		return 0, field.errorf("%s is empty; it is one of %s", key, strings.Join(choices, ", "))
	}
	stated, err := choose(key, field.text(), choices)
	if err != nil && key == "puzzle" {
		err = fmt.Errorf("%w\n%s", err, otherPuzzles)
	}
	if err != nil {
		return 0, field.errorf("%w", err)
	}
	if flag != "" && flagged != stated {
		return 0, field.errorf("--%s %s contradicts the file, which says %s", key, flag, choices[stated])
	}
	return stated, nil
}
