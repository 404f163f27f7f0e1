package htmlreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/x86check"
)

// code is a function of so many bytes, which executes one instruction in each of so many cycles.
func code(bytes int, executed uint64) *x86check.Code {
	cycles := float64(executed)
	return &x86check.Code{
		Figures: x86check.Figures{Bytes: bytes, Executed: executed, Cycles: cycles, OwnCycles: cycles},
		IR:      fmt.Sprintf("ir of %d bytes", bytes), Assembly: fmt.Sprintf("\tassembly of %d bytes", bytes),
	}
}

func fn(name string, status x86check.Status, before, after *x86check.Code) x86check.Function {
	return x86check.Function{Name: name, Short: name, Status: status, Before: before, After: after}
}

// run is the report of a run with these functions.
func run(functions ...x86check.Function) *x86check.Report {
	r := &x86check.Report{Before: "a.ll", After: "b.ll", Metric: x86check.Bytes, Frequencies: x86check.Counted, Functions: functions}
	add := func(total *x86check.Figures, part x86check.Figures) {
		total.Bytes += part.Bytes
		total.Executed += part.Executed
		total.Cycles += part.Cycles
	}
	for _, fn := range functions {
		add(&r.Total.Before, fn.Before.Cost())
		add(&r.Total.After, fn.After.Cost())
	}
	return r
}

// program has a main that grew and got faster, and a hottest function that did not change.
func program() *x86check.Report {
	return run(
		fn("main", x86check.Regressed, code(100, 1000), code(150, 70)),
		fn("shrunk", x86check.Improved, code(900, 100), code(300, 200)),
		fn("inlined", x86check.Removed, code(10, 5), nil),
		fn("hottest", x86check.Unchanged, code(40, 5000), code(40, 5000)))
}

// crowd has more functions than the table has room for: f0, the hottest, to f59, the largest.
func crowd() *x86check.Report {
	var functions []x86check.Function
	for i := range 60 {
		functions = append(functions, fn(fmt.Sprint("f", i), x86check.Improved, code(2*i+2, 100), code(i+1, uint64(100-i))))
	}
	return run(functions...)
}

// longFunction has a hundred blocks of ten lines. Every other one differs, and the 41st and the 81st are hot.
func longFunction() x86check.Function {
	side := func(name string) *x86check.Code {
		c := code(len(name), 1000)
		var lines []string
		for i := range 100 {
			block := x86check.Block{Label: fmt.Sprint(".LBB0_", i)}
			lines = append(lines, block.Label+":")
			lines = append(lines, slices.Repeat([]string{fmt.Sprint("\tsame ", i)}, 9)...)
			if i%2 == 1 {
				lines[len(lines)-1] = fmt.Sprint("\t", name, " ", i)
			}
			if i == 40 || i == 80 {
				block.Count, block.Executed = 50, 500
			}
			c.Blocks = append(c.Blocks, block)
		}
		c.Assembly = strings.Join(lines, "\n")
		return c
	}
	return fn("long", x86check.Regressed, side("old"), side("newer"))
}

// folder has two files with a function of the same name, one that failed and one without a partner.
func folder() *x86check.Report {
	estimated := func(functions ...x86check.Function) *x86check.Report {
		r := run(functions...)
		r.Frequencies = x86check.Estimated
		return r
	}
	return x86check.Merge("old", "new", []x86check.Part{
		{Name: "bad.ll", Omitted: "failed", Reason: "bad.ll:1:17: expected a type"},
		{Name: "large.ll", Report: estimated(
			fn("f", x86check.Improved, code(1000, 40), code(900, 10)), fn("g", x86check.Unchanged, code(1000, 1), code(1000, 1)))},
		{Name: "lone.ll", Omitted: "only in old"},
		{Name: "small.ll", Report: estimated(fn("f", x86check.Improved, code(20, 10), code(10, 20)))},
	})
}
