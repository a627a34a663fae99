package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// What the page shows, as JavaScript expressions.
const (
	drawnTubes = `[...document.querySelectorAll(".glass")].map(g => [...g.children].map(u => u.title)).join("|")`
	drawnJugs  = `[...document.querySelectorAll(".jug b")].map(b => b.innerText)`
	progress   = `document.querySelector("#status b").innerText`
	verdict    = `document.querySelector("#verdict strong").innerText`
	shownCells = `[...document.querySelectorAll("td")].filter(c => c.checkVisibility()).map(c => c.innerText)`
	canStep    = `document.getElementById("next").checkVisibility()`
)

func TestPage(t *testing.T) {
	b := newBrowser(t)
	for _, test := range []struct {
		name string
		run  func(browser)
	}{
		{"tubes", stepsThroughTubes}, {"phone", worksOnAPhone}, {"jugs", stepsThroughJugs}, {"long plan", seeksInALongPlan},
		{"rain", showsRain}, {"large map", showsALargeMap}, {"no plan", showsAPuzzleWithNoPlan}, {"text", keepsTextAsText},
		{"place", keepsThePlace}, {"no storage", keepsThePlaceWithoutStorage}, {"number box", takesANumber}, {"space", playsOnSpace},
		{"typing", pausesForTyping}, {"same move", typingAndTappingAgree}, {"small screens", fitsSmallScreens},
		{"PDDL", stepsThroughAtoms}, {"script", stepsThroughPictures},
	} {
		t.Run(test.name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
			defer cancel()
			b := browser{t, ctx, b.decant}
			b.desktop()
			b.forget()
			test.run(b)
		})
	}
}

func stepsThroughAtoms(b browser) {
	b.solve(`(define (problem <b>trip) (:objects dock <i>reef isle - port) (:goal (moored isle)) (:metric minimize (total-cost))
		(:init (moored dock) (lane dock <i>reef) (lane <i>reef isle) (= (toll dock <i>reef) 2) (= (toll <i>reef isle) 3)))`,
		root+"/testdata/pddl/partial-cost-function/domain.pddl")
	b.expect(`document.querySelector("#verdict").textContent`, "Optimal: cost 5 in 2 moves; no cheaper plan exists.")
	b.do(click("#next"))
	b.expect(`document.querySelector(".frame").textContent + document.querySelector(".frame mark").textContent`, "(moored <i>reef)\n(moored <i>reef)")
	b.expect(`document.querySelector(".after").textContent`, "After move 1: (sail dock <i>reef) cost 2; +(moored <i>reef) -(moored dock)")
	b.expect(`document.querySelector("#status").textContent`, "1 of 2 moves made.\nNext: (sail <i>reef isle).")
	b.inspect("atoms")
}

func stepsThroughPictures(b browser) {
	b.solve(`
at = state("at", 0, 2, start = 0)
action("<i>walk", set = {at: at + 1})
goal(at == 2)
show(lambda value: ["界" * value(at) + "🐸" + ".." * (2 - value(at)) + "|", "<img> |"])`, "--puzzle", "script")
	b.do(click("#next"))
	b.expect(`document.querySelector(".frame").textContent + document.images.length`, "界🐸..|\n<img> |\n0")
	b.expect(`document.querySelector(".after").textContent`, "After move 1: <i>walk")
	b.expect(`(([a, b]) => Math.abs(a.offsetWidth - b.offsetWidth) <= 1)(document.querySelector(".frame").children)`, "true")
	b.inspect("pictures")
}

// openLevel200 returns the tubes after each number of moves, as drawnTubes gives them.
func openLevel200(b browser) (positions []string) {
	text, err := os.ReadFile(filepath.Join(root, "testdata", "level200.json"))
	var level struct{ Tubes [][]string }
	if err != nil || json.Unmarshal(text, &level) != nil {
		b.Fatal("cannot read level 200: ", err)
	}
	record := func() {
		var tubes []string
		for _, tube := range level.Tubes {
			tubes = append(tubes, strings.Join(tube, ","))
		}
		positions = append(positions, strings.Join(tubes, "|"))
	}
	record()
	for _, m := range b.solve(string(text), "--engine", "astar") {
		from, to := &level.Tubes[m.From-1], &level.Tubes[m.To-1]
		rest := len(*from) - m.Amount
		*to, *from = append(*to, (*from)[rest:]...), (*from)[:rest]
		record()
	}
	return positions
}

func stepsThroughTubes(b browser) {
	positions := openLevel200(b)
	b.expect(verdict, "Optimal:")
	for _, position := range positions {
		b.expect(drawnTubes, position)
		b.do(chromedp.KeyEvent(kb.ArrowRight))
	}
	b.expect(progress, "40 of 40 moves made.")
	for _, test := range []struct {
		action chromedp.Action[chromedp.Void]
		made   int
	}{
		{chromedp.KeyEvent(kb.ArrowLeft), 39}, {chromedp.KeyEvent(kb.Home), 0}, {chromedp.KeyEvent(kb.ArrowLeft), 0},
		{chromedp.KeyEvent(kb.End), 40}, {click("#back"), 39}, {click("#first"), 0}, {click("#next"), 1},
		{click("#last"), 40}, {click("#moves li:nth-child(8) button"), 8},
	} {
		b.do(test.action)
		b.expect(drawnTubes, positions[test.made])
	}
	b.expect(`document.querySelector("[aria-current]").innerText.split(".")[0]`, "8")
	b.inspect("tubes")
	b.do(click("#last"), click("#back"), click("#play"))
	b.expect(`new Promise(done => setInterval(() => document.getElementById("play").innerText === "Play" && done(`+progress+`), 50))`, "40 of 40 moves made.")
}

func worksOnAPhone(b browser) {
	b.phone()
	positions := openLevel200(b)
	b.do(chromedp.Tap(chromedp.CSS("#next")))
	b.expect(`new Promise(done => setInterval(() => `+progress+`[0] !== "0" && done(`+drawnTubes+`), 50))`, positions[1])
	// The whole board and the buttons are on the first screen, and each button is large enough for a finger.
	b.expect(`scrollY === 0 && document.getElementById("board").getBoundingClientRect().bottom <= document.getElementById("controls").getBoundingClientRect().top`, "true")
	b.expect(`[...document.querySelectorAll("#controls button")].map(e => e.getBoundingClientRect()).every(r => r.width >= 44 && r.height >= 44 && r.bottom <= innerHeight)`, "true")
	b.expect(`[...document.querySelectorAll(".vessel")].every(v => v.ariaLabel.startsWith("Tube "))`, "true")
	b.inspect("tubes-phone")
}

func stepsThroughJugs(b browser) {
	b.solve(`{"capacities": [3, 5], "goal": {"any": 4}}`)
	for _, amounts := range []string{"0,0", "0,5", "3,2", "0,2", "2,0", "2,5", "3,4"} {
		b.expect(drawnJugs, amounts)
		b.do(click("#next"))
	}
	b.do(click("#back"))
	b.inspect("jugs")
}

func seeksInALongPlan(b browser) {
	b.phone()
	b.solve(`{"capacities": [999979, 999983], "goal": {"any": 123455}}`, "--engine", "bfs")
	b.do(chromedp.KeyEvent(kb.End))
	b.expect(progress, "876524 of 876524 moves made.")
	b.expect(drawnJugs+`.includes("123455")`, "true")
	b.do(chromedp.KeyEvent(kb.Home))
	b.expect(drawnJugs, "0,0")
	b.do(chromedp.Focus(chromedp.CSS("#number")), chromedp.KeyEvent(kb.End+kb.Backspace+"500000"+kb.Enter))
	b.expect(progress, "500000 of 876524 moves made.")
	b.expect(`document.querySelectorAll("*").length < 1000`, "true")
	b.inspect("long-plan-phone")
}

func showsRain(b browser) {
	b.solve(`{"heights": [[5,4,5,6],[5,1,2,5],[5,5,5,3]]}`)
	b.expect(shownCells, "5,4,5,6,5,1+3,2+2,5,5,5,5,3")
	b.inspect("rain")
	b.do(click("#back"))
	b.expect(shownCells, "5,4,5,6,5,1,2,5,5,5,5,3")
}

func showsALargeMap(b browser) {
	var heights strings.Builder
	for r := range 1000 {
		for c := range 1000 {
			fmt.Fprint(&heights, (r%250-125)*(r%250-125)+(c%200-100)*(c%200-100)+20*r, " ")
		}
		heights.WriteString("\n")
	}
	b.phone()
	b.solve(heights.String(), "--puzzle", "rainwater", "--engine", "bfs")
	b.expect(`[...document.images].map(i => [i.naturalWidth, i.naturalHeight, i.checkVisibility()]).join(" ")`, "1000,1000,false 1000,1000,true")
	b.expect(`document.images[0].src === document.images[1].src`, "false")
	b.inspect("large-map-phone")
}

func showsAPuzzleWithNoPlan(b browser) {
	b.solve("c a a\nc b a\nc b b\n-", "--engine", "bfs")
	b.expect(verdict, "Unsolvable:")
	b.expect(`document.getElementById("verdict").innerText.endsWith("with 1 extra tube, and not with fewer.")`, "true")
	b.expect(drawnTubes, "c,a,a|c,b,a|c,b,b|")
	b.expect(canStep, "false")
	b.inspect("no-plan")
}

func keepsTextAsText(b browser) {
	const markup = `</script><img src=x>`
	b.phone()
	b.solve(`{"name": "<b>x</b>", "tubes": [["` + markup + `", "\u001b[2J"], ["\u001b[2J", "` + markup + `"], []]}`)
	b.expect(drawnTubes, markup+`,\x1b[2J|\x1b[2J,`+markup+"|")
	b.expect(`document.querySelector("h1").innerText + document.images.length`, "<b>x</b>0")
	b.expect(canStep, "true")
	b.inspect("text-phone")
}
