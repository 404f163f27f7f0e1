package htmlreport_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/llopt/llopt/x86check"
	"github.com/llopt/llopt/x86check/htmlreport"
)

func ExampleWrite() {
	// A report comes from x86check.Compare, Optimize or KeepWins.
	report := &x86check.Report{Before: "a.ll", After: "b.ll", Metric: x86check.Bytes}

	var page strings.Builder
	if err := htmlreport.Write(&page, report); err != nil {
		log.Fatal(err)
	}
	first, _, _ := strings.Cut(page.String(), "\n")
	fmt.Println(first)
	// Output: <!doctype html>
}
