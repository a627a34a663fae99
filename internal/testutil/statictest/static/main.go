//go:build linux

// Static solves one instance of package statictest under a limit of processor time, and prints what that took.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"syscall"
	"time"

	"github.com/decant/decant/internal/testutil/statictest"
	"github.com/decant/decant/solve"
)

var (
	limit    = flag.Float64("t", 2, "stop after so many `seconds` of processor time")
	profile  = flag.String("cpuprofile", "", "write a profile for go tool pprof to this `file`")
	miniZinc = flag.Bool("minizinc", false, "print the instance in MiniZinc, and do not solve it")
)

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		log.Print("Usage: static [flags] FAMILY[:SEED[:SIZE]]")
		flag.PrintDefaults()
		log.Print("The families, with their usual sizes:")
		for _, f := range statictest.Families {
			log.Printf("  %s %d", f.Name, f.Size)
		}
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal("static: ", err)
	}
}

func run(name string) error {
	instance, err := statictest.Named(name)
	if err != nil {
		return err
	}
	if *miniZinc {
		_, err := fmt.Print(instance.MiniZinc)
		return err
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	go func() {
		for cpu, _ := used(); cpu.Seconds() < *limit; cpu, _ = used() {
			time.Sleep(20 * time.Millisecond)
		}
		stop(errors.New("out of processor time"))
	}()
	result, err := solve.Optimize(ctx, instance.State())
	if err != nil {
		return err
	}
	fmt.Print(name, " ", result.Status)
	if result.Found() {
		fmt.Printf(" objective=%d bound=%d", result.Objective, result.Bound)
	}
	cpu, memory := used()
	fmt.Printf(" cpu=%.2f MB=%d conflicts=%d variables=%d clauses=%d\n",
		cpu.Seconds(), memory/1e6, result.Stats.Conflicts, result.Stats.Variables, result.Stats.Clauses)
	return nil
}

// used returns the processor time and the peak resident bytes of this process.
func used() (time.Duration, int64) {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)                                       // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), int64(usage.Maxrss) << 10 //nolint:unconvert // it is narrower on 32-bit systems
}
