// Decant solves, checks and proves puzzles with SAT, SMT and search. Run "decant --help" for its commands.
package main

import (
	"os"

	"github.com/decant/decant/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
