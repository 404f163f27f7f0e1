// Package mca asks llvm-mca what straight-line pieces of x86 code cost on a model of a CPU.
package mca

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/llopt/llopt/x86check/internal/tool"
)

// modernRelease is the first known to have -call-latency and -skip-unsupported-instructions.
const modernRelease = 19

// ErrNoModel reports a CPU that llvm-mca does not know, or knows only by name.
var ErrNoModel = errors.New("no model of the CPU")

// Cost is what one round of a piece of code costs.
type Cost struct {
	Loads, Stores int
	// Cycles is the time from the first instruction's start to the last one's end.
	Cycles float64
	Uops   float64
	// Throughput is the cycles that the busiest unit of the CPU needs.
	Throughput float64
	// Unmodelled counts the instructions that llvm-mca left out.
	Unmodelled int
}

// Model simulates one CPU.
type Model struct {
	// CPU is the CPU's name. It is never "native".
	CPU string
	// Workers limits how many runs of llvm-mca overlap. It starts as the number of CPUs.
	Workers int

	llvm   *tool.LLVM
	triple string
	// fill is the cycles that any simulation spends entering and leaving the pipeline. Left in,
	// it would charge for the number of blocks.
	fill int
}

// Open returns the model of a CPU. The error wraps [ErrNoModel] if there is none.
func Open(ctx context.Context, llvm *tool.LLVM, triple, cpu string) (*Model, error) {
	m := &Model{CPU: cpu, Workers: runtime.GOMAXPROCS(0), llvm: llvm, triple: triple}
	answer, err := m.ask(ctx, []string{"jmp x\n"}, query{rounds: 1, perInstruction: true})
	if tool.Said(err, "not a recognized processor") || tool.Said(err, "scheduling information") || cpu == "help" {
		return nil, fmt.Errorf("LLVM %s has %w %q; '%s -mtriple=x86_64 -mcpu=help' lists the CPUs, of which the oldest have none",
			llvm.Version, ErrNoModel, cpu, llvm.LLC.Name())
	}
	if err != nil {
		return nil, err
	}
	if len(answer.CodeRegions) != 1 || len(answer.CodeRegions[0].InstructionInfoView.InstructionList) != 1 {
		return nil, fmt.Errorf("%s gave no figures for a jump", llvm.MCA.Name())
	}
	jump := answer.CodeRegions[0]
	m.CPU = answer.TargetInfo.CPUName
	m.fill = jump.SummaryView.TotalCycles - jump.InstructionInfoView.InstructionList[0].Latency
	return m, nil
}

// answer is the part of llvm-mca's JSON that is used.
type answer struct {
	TargetInfo  struct{ CPUName string }
	CodeRegions []struct {
		Name        string
		SummaryView struct {
			Instructions, TotalCycles, TotaluOps int
			BlockRThroughput                     float64
		}
		InstructionInfoView struct {
			InstructionList []struct {
				Latency           int
				MayLoad, MayStore bool
			}
		}
	}
}

// query is what llvm-mca is asked about each region.
type query struct {
	rounds int
	// perInstruction gives loads, stores and latencies, and doubles the time.
	perInstruction bool
}

// ask runs llvm-mca once. Each region is named by its index.
func (m *Model) ask(ctx context.Context, regions []string, q query) (*answer, error) {
	var text strings.Builder
	for i, region := range regions {
		fmt.Fprintf(&text, "# LLVM-MCA-BEGIN %d\n%s# LLVM-MCA-END\n", i, region)
	}
	args := []string{
		"-mtriple=" + m.triple, "-mcpu=" + m.CPU, "-iterations=" + strconv.Itoa(q.rounds),
		"--json", "-resource-pressure=0", "-instruction-info=" + strconv.FormatBool(q.perInstruction),
	}
	if q.rounds == 1 {
		// Or no load waits for a store, and forwarding one gains nothing. Over many rounds
		// it would chain each to the one before.
		args = append(args, "-noalias=false")
	}
	if m.llvm.Major >= modernRelease {
		args = append(args, "-call-latency=1", "-skip-unsupported-instructions=any")
	}
	out, err := m.llvm.MCA.Run(ctx, text.String(), args...)
	if tool.Said(err, "error: found an unsupported instruction") {
		return nil, fmt.Errorf("%w\nchoose a CPU that has the instruction with --mcpu, or use LLVM %d or newer", err, modernRelease)
	}
	if err != nil {
		return nil, err
	}
	var a answer
	if err := json.Unmarshal(out, &a); err != nil {
		return nil, fmt.Errorf("cannot read the output of %s: %w", m.llvm.MCA.Name(), err)
	}
	return &a, nil
}

// measure returns the cost of one round of each region, from one run of llvm-mca.
func (m *Model) measure(ctx context.Context, regions []string, q query) ([]Cost, error) {
	a, err := m.ask(ctx, regions, q)
	if err != nil {
		return nil, err
	}
	// llvm-mca drops what it cannot parse or model, even whole regions, and still exits with 0.
	costs := make([]Cost, len(regions))
	for i, region := range regions {
		costs[i].Unmodelled = statements(region)
	}
	for _, region := range a.CodeRegions {
		i, err := strconv.Atoi(region.Name)
		if err != nil || i < 0 || i >= len(costs) {
			return nil, fmt.Errorf("%s reports a region %q that it was not given", m.llvm.MCA.Name(), region.Name)
		}
		cost, summary := &costs[i], region.SummaryView
		cost.Throughput = summary.BlockRThroughput
		cost.Cycles = max(float64(summary.TotalCycles-m.fill)/float64(q.rounds), cost.Throughput)
		cost.Uops = float64(summary.TotaluOps) / float64(q.rounds)
		cost.Unmodelled = max(cost.Unmodelled-summary.Instructions/q.rounds, 0)
		for _, instruction := range region.InstructionInfoView.InstructionList {
			if instruction.MayLoad {
				cost.Loads++
			}
			if instruction.MayStore {
				cost.Stores++
			}
		}
	}
	return costs, nil
}

// statements counts the instructions of a region as llvm-mca does, for which "rep;movsq" is two.
func statements(region string) int { return strings.Count(region, "\n") + strings.Count(region, ";") }
