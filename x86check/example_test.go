package x86check_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

// These examples are compiled but not run, since they need LLVM.

func ExampleOptimize() {
	text, err := os.ReadFile("testdata/switch.ll")
	if err != nil {
		log.Fatal(err)
	}
	report, err := x86check.Optimize(context.Background(),
		x86check.File{Name: "switch.ll", Text: text}, passes.Options{}, x86check.Options{CPU: "skylake"})
	if err != nil {
		log.Fatal(err)
	}
	for _, fn := range report.Functions {
		fmt.Println(fn.Name, fn.Status, fn.Before.Cost().Bytes, "->", fn.After.Cost().Bytes)
	}
}

func ExampleKeepWins() {
	text, err := os.ReadFile("testdata/switch.ll")
	if err != nil {
		log.Fatal(err)
	}
	module, report, err := x86check.KeepWins(context.Background(),
		x86check.File{Name: "switch.ll", Text: text}, passes.Options{}, x86check.Options{Metric: x86check.Cycles})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("; %s\n%s", report.Summary(), module)
}
