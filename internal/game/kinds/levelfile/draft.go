package levelfile

import (
	"cmp"
	"errors"
	"slices"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/game/kinds/watersort/plain"
	"github.com/decant/decant/puzzles/rainwater"
	"github.com/decant/decant/puzzles/watersort"
)

// A draft is one puzzle as it was written.
type draft struct {
	src *source
	at  int // where it starts in a pack; nowhere if it is alone in its file
	fields
	rows   []row
	list   *value // holds the rows, until they are wanted
	listed bool   // the rows are the items of a list, so none is a title
	kind   string // what a title or label implies
	name   string // from a title, or a key of the pack
	err    error  // the first fault found in writing it down

	saysTopFirst *remarkOnOrder
}

// A remarkOnOrder is words such as "top to bottom" in a title, a label or a comment.
type remarkOnOrder struct {
	value
	inComment bool
}

// A row is a tube or a row of a map, or else a title or count line not yet known as one.
type row struct {
	at       int
	cells    []string
	exact    bool // the cells are items of a list, and none is to be split
	quoted   bool // some item is a JSON string, and so is a name just as it stands
	filler   bool // nothing but separators, as a spreadsheet saves an empty row
	gapAt    int  // of the blank line before it, or 0
	capacity *int // of a tube that states its own
}

func (r row) isEmpty() bool { return !slices.ContainsFunc(r.cells, not(isPadding)) }

func (d *draft) errorf(format string, args ...any) error { return d.src.errorf(d.at, format, args...) }

func errTooManyCells(src *source, at int) error {
	return src.errorf(at, "the puzzle is over the limit of %d cells", maxCells)
}

// entry puts off [draft.level] until it is wanted.
func (d *draft) entry(o Options) game.Entry {
	e, unread := game.Entry{Name: d.name}, *d
	if name, ok := d.known["name"]; ok && name.isScalar() {
		e.Name = name.text()
	}
	e.Read = func() game.Level {
		level, _ := unread.level(o)
		return level
	}
	return e
}

// A reading is what a draft was found to be.
type reading struct {
	kind   string
	puzzle game.Puzzle
	whole  bool // it is no mere piece of a puzzle
}

// sortReading knows that under a goal other than "full", any few tubes are a valid level.
func (o Options) sortReading(level *watersort.Puzzle) reading {
	hasSpare := slices.ContainsFunc(level.Tubes, func(tube []string) bool { return len(tube) == 0 })
	return reading{sortKind, o.makers.Sort(*level), (hasSpare || level.Goal == watersort.Full) && !(&plain.Position{Puzzle: *level}).Solved()}
}

func (o Options) mapReading(m *rainwater.Puzzle) reading {
	return reading{rainKind, o.makers.Rain(*m), len(m.Heights) > 2}
}

// level gives a draft its meaning, and reports whether that is a whole puzzle.
func (d draft) level(o Options) (level game.Level, whole bool) {
	if d.list != nil {
		d.rows, d.err = d.list.rows()
	}
	var r reading
	kind, err := d.statedKind(o)
	if level.Err = cmp.Or(d.err, err); level.Err == nil {
		r, level.Notes, level.Err = d.read(kind, o)
	}
	level.Notes = append(d.warnings(keysOf[cmp.Or(r.kind, kind, sortKind)]), level.Notes...)
	err = d.describe(&level)
	if level.Err = cmp.Or(level.Err, err); level.Err != nil {
		return level, false
	}
	level.Puzzle = r.puzzle
	return level, r.whole
}

// statedKind returns the kind that the keys or the flags give, or "" if only the cells can tell.
func (d *draft) statedKind(o Options) (string, error) {
	var implied string
	switch goal, hasGoal := d.known["goal"]; {
	case d.has("puzzle"):
		i, err := d.choice("puzzle", o.Kind, kinds)
		return kinds[i], err
	case d.has("tubes") && d.has("heights"):
		return "", d.errorf(`there are both tubes and heights; say which is meant with the key "puzzle"`)
	case d.has("heights"):
		implied = rainKind
	case d.has("tubes") && (o.Kind == "" || squash(d.known["tubes"].key) != "board"):
		implied = sortKind
	case d.rows == nil && (d.has("capacities") || hasGoal && goal.isObject()):
		implied = jugKind
	case d.has("capacity", "capacities", "pour", "goal", "empty", "count", "topFirst"):
		implied = sortKind
	}
	flagged := squash(o.Kind)
	if flagged != "" && implied != "" && flagged != implied {
		return implied, d.errorf("--puzzle %s contradicts the file, whose keys are those of %s", flagged, implied)
	}
	if kind := cmp.Or(flagged, implied, d.kind); kind != "" || o.sortFlag() == "" {
		return kind, nil
	}
	return sortKind, nil
}

func (d *draft) read(kind string, o Options) (r reading, notes []string, err error) {
	if flag := o.sortFlag(); flag != "" && kind != sortKind {
		return r, nil, d.errorf("%s is for water sort, and this puzzle is %s", flag, kind)
	}
	if kind == jugKind {
		p, notes, err := d.readJugs()
		if err == nil {
			r = reading{kind: kind, puzzle: o.makers.Jugs(*p)}
		}
		return r, notes, err
	}
	if err := d.findRows(kind); err != nil {
		return r, nil, err
	}
	switch {
	case kind == rainKind:
		m, notes, err := d.readMap()
		if err == nil {
			r = o.mapReading(m)
		}
		return r, notes, err
	case kind == "" && d.isNumeric():
		return d.readNumbers(o)
	}
	level, notes, err := d.readLevel(o)
	if err == nil {
		r = o.sortReading(level)
	}
	return r, notes, err
}

// findRows takes the rows from under their key, unless the draft has them already.
func (d *draft) findRows(kind string) (err error) {
	key := "tubes"
	if kind == rainKind && (d.has("heights") || !d.has("tubes")) {
		key = "heights"
	}
	list, ok := d.known[key]
	switch {
	case ok && len(d.rows) > 0:
		return d.src.errorf(d.rows[0].at, "this line is outside the list of %s", list.key)
	case ok:
		d.rows, err = list.rows()
		d.listed = true
		return err
	case d.rows != nil || d.listed:
		return nil
	case kind == "" && d.unknown == nil && !d.src.isJSON():
		return d.errorf("there is no puzzle here, only comments, titles and settings")
	case kind == "":
		return d.errorf(`there is no puzzle here: no "tubes", "capacities" or "heights"%s; %s`, d.missing("tubes", "capacities", "heights", "levels"), knownForm+"\n"+otherPuzzles)
	case kind == sortKind && d.unknown != nil:
		return d.errorf("there are no tubes%s; %s", d.missing(key), knownForm)
	}
	return d.errorf("there are no %s%s", key, d.missing(key))
}

// isNumeric reports whether the rows might be a map: they are mostly numbers, with no "-" for a tube.
func (d *draft) isNumeric() bool {
	numbers, others := 0, 0
	for _, r := range d.rows {
		for _, cell := range r.cells {
			switch {
			case cell == "":
			case looksNumeric(cell):
				numbers++
			case isPadding(cell):
				return false
			default:
				others++
			}
		}
	}
	return numbers > others
}

// otherPuzzles is a line for a message about a file that may be of none of the three kinds.
const otherPuzzles = "any other puzzle, such as sliding tiles or sudoku, is written as a script, FILE.star; see docs/scripts.md"

// readNumbers reads a grid of numbers as tubes or as a map, if only one of the two can be meant.
func (d *draft) readNumbers(o Options) (reading, []string, error) {
	const flags = "say which with --puzzle watersort or --puzzle rainwater"
	level, levelNotes, levelErr := d.readLevel(o)
	heights, mapNotes, mapErr := d.readMap()
	switch {
	case levelErr == nil && mapErr == nil:
		return reading{}, nil, d.errorf("these numbers can be read as tubes or as a map; %s", flags)
	case levelErr == nil:
		return o.sortReading(level), append(levelNotes, "the numbers were read as tubes, since they are no map"), nil
	case mapErr != nil:
		return reading{}, nil, d.errorf("these numbers are neither tubes (%s) nor a map (%s); %s\n%s", inFile(levelErr), inFile(mapErr), flags, otherPuzzles)
	case lacksSpace(levelErr):
		return reading{}, nil, d.errorf("if these numbers are a map, give --puzzle rainwater; as tubes, %s", inFile(levelErr))
	case !isLikeMap(heights.Heights):
		return reading{}, nil, d.errorf("these numbers are no valid tubes (%s); if they are a map, give --puzzle rainwater\n%s", inFile(levelErr), otherPuzzles)
	}
	const note = "the numbers were read as a rain water map, since they are no valid tubes; --puzzle watersort shows why\n" + otherPuzzles
	return o.mapReading(heights), append(mapNotes, note), nil
}

// isLikeMap is false for a grid too thin to hold water, and for one with a row like an empty tube.
func isLikeMap(heights [][]int) bool {
	return len(heights) > 2 && len(heights[0]) > 2 && !slices.ContainsFunc(heights, func(row []int) bool { return slices.Max(row) == 0 })
}

func inFile(err error) string {
	if f, ok := errors.AsType[*fault](err); ok {
		return f.inFile()
	}
	return err.Error()
}
