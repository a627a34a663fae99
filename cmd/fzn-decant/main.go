// Fzn-decant is decant's FlatZinc solver. MiniZinc runs it once "decant minizinc install" has registered it.
package main

import (
	"os"

	"github.com/decant/decant/internal/cli"
)

func main() {
	os.Exit(cli.FlatZincMain(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
