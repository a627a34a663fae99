// Package addressspace keeps Starlark from reserving 4 GiB of addresses in a process that has a limit on them, as under
// ulimit -v. They would be lost to every command, and the Go runtime crashes when it runs out.
//
// Starlark reserves them as it is initialised, only to make small integers faster, and has no option against it.
// So this package lowers the limit beforehand, and silences Starlark's complaint. Go initialises the packages that are ready
// in the order of their paths. This one comes first as long as it imports nothing that go.starlark.net/starlark does not.
package addressspace

var restore = narrow()

// Restore undoes what the package did. Call it from the init of a package that imports Starlark.
func Restore() { restore() }
