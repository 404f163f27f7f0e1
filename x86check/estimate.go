package x86check

import (
	"math/big"
	"slices"
	"strings"

	"github.com/llopt/llopt/internal/graph"
	"github.com/llopt/llopt/x86check/internal/facts"
	"github.com/llopt/llopt/x86check/internal/flow"
)

// unknownCallee is the work of any callee that is not followed.
var unknownCallee = work{cycles: 10, uops: 10, throughput: 2.5}

// estimator weighs the functions of one version by rule, callees first.
type estimator struct {
	*version
	recursion
	// undefined holds the callees that some version only declares. No version follows them.
	undefined map[string]bool
	profiled  bool

	componentOf []int
	// whole is a call of each function. In a cycle of calls, round is its part in one round.
	whole, round []*estimate
}

// estimate is a function that is weighed by rule.
type estimate struct {
	weighed
	// mayEnd is set unless every way through the function fails.
	mayEnd bool
	// recurses is set if it leads to a head that is always recursive, whose work is not yet in its total.
	recurses bool
}

// estimateAll weighs the functions of the versions, under rules that are the same for all.
func estimateAll(versions []*version, profiled bool) [][]weighed {
	cuts, undefined := findRecursion(versions), map[string]bool{}
	for _, v := range versions {
		for name := range v.external {
			undefined[name] = true
		}
	}
	all := make([][]weighed, len(versions))
	for i, v := range versions {
		e := estimator{
			version: v, recursion: cuts, undefined: undefined, profiled: profiled,
			whole: make([]*estimate, len(v.funcs)), round: make([]*estimate, len(v.funcs)),
		}
		isCut := func(callee *compiled) bool { return undefined[callee.name] || cuts.alwaysRecursive[callee.name] }
		components := v.callGraph(isCut).Components()
		e.componentOf = graph.Membership(components)
		for _, component := range components {
			if component.Cyclic {
				e.weighCycle(component.Nodes)
			}
			for _, node := range component.Nodes {
				e.wholeCall(v.funcs[node])
			}
		}
		all[i] = e.withRecursion()
	}
	return all
}

// withRecursion returns the functions with the rounds of each always recursive head that they reach, once.
// How often they call it is not counted, since inlining a recursive function changes that freely.
func (e *estimator) withRecursion() []weighed {
	succs := make(graph.Graph, len(e.funcs))
	for i, fn := range e.funcs {
		for block, calls := range fn.calls {
			for _, c := range calls {
				if e.follows(c) && e.whole[i].frequencies[block] > 0 {
					succs[i] = append(succs[i], c.callee.index)
				}
			}
		}
	}
	var heads []*estimate
	bitOf := map[int]int{}
	for i, fn := range e.funcs {
		if e.alwaysRecursive[fn.name] {
			bitOf[i] = len(heads)
			heads = append(heads, e.whole[i])
		}
	}

	all := make([]weighed, len(e.funcs))
	components := succs.Components()
	componentOf := graph.Membership(components)
	reached := make([]big.Int, len(components)) // a set of heads each
	for at, component := range components {
		set := &reached[at]
		for _, node := range component.Nodes {
			for _, callee := range succs[node] {
				set.Or(set, &reached[componentOf[callee]])
				if bit, ok := bitOf[callee]; ok {
					set.SetBit(set, bit, 1)
				}
			}
		}
		var rounds work
		for bit := range set.BitLen() {
			if set.Bit(bit) == 1 {
				rounds.add(heads[bit].total, facts.Iterations)
			}
		}
		for _, node := range component.Nodes {
			all[node] = e.whole[node].weighed
			all[node].total.add(rounds, 1)
			if e.alwaysRecursive[e.funcs[node].name] && component.Cyclic {
				all[node].own.add(all[node].own, facts.Iterations)
			}
		}
	}
	return all
}

func (e *estimator) follows(c call) bool { return c.callee != nil && !e.undefined[c.name] }

// weighCycle weighs the heads of a cycle of calls that some version lacks. That one may have a
// loop in its place, so like a loop it runs some rounds each time it is entered. A round is one
// call of each head, up to the next call of a head.
func (e *estimator) weighCycle(nodes []int) {
	var round work
	heads := slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return !e.heads[e.funcs[node].name] })
	for _, node := range heads {
		round.add(e.inRound(e.funcs[node]).total, 1)
	}
	for _, node := range heads {
		head := new(*e.round[node])
		head.own, head.total = work{}, work{}
		head.own.add(e.round[node].own, facts.Iterations)
		head.total.add(round, facts.Iterations)
		e.whole[node] = head
	}
}

func (e *estimator) wholeCall(fn *compiled) *estimate {
	if e.whole[fn.index] == nil {
		e.whole[fn.index] = e.weigh(fn, e.wholeCall, noFunction)
	}
	return e.whole[fn.index]
}

func (e *estimator) inRound(fn *compiled) *estimate {
	recurs := func(callee *compiled) bool { return e.componentOf[callee.index] == e.componentOf[fn.index] }
	follow := func(callee *compiled) *estimate {
		switch {
		case !recurs(callee):
			return e.wholeCall(callee)
		case e.heads[callee.name]:
			return &estimate{mayEnd: true}
		}
		return e.inRound(callee)
	}
	if e.round[fn.index] == nil {
		e.round[fn.index] = e.weigh(fn, follow, recurs)
	}
	return e.round[fn.index]
}

// weigh weighs a function, given the estimates of its callees. A loop that leads into a
// recursion is part of it, and multiplies nothing.
func (e *estimator) weigh(fn *compiled, follow func(*compiled) *estimate, recurs func(*compiled) bool) *estimate {
	result, n := new(estimate), len(fn.blocks)
	if n == 0 {
		return result
	}
	succs, ends := make(graph.Graph, n), make([]bool, n)
	works, cycles := make([]work, n), make([]float64, n)
	var recursive []int
	for i, block := range fn.asm.Blocks {
		succs[i], ends[i], works[i] = block.Succs, block.Returns, workOf(fn.blocks[i])
		for _, c := range fn.calls[i] {
			callee := &estimate{mayEnd: !e.facts.NoReturn[c.name] || exits(c.name)}
			switch {
			case !e.follows(c):
				callee.total = unknownCallee
				callee.total.add(c.unfollowed(), 1)
			case e.alwaysRecursive[c.name]:
				callee.recurses = true
			default:
				callee = follow(c.callee)
			}
			leadsIn := callee.recurses && callee.mayEnd
			result.recurses = result.recurses || leadsIn
			if leadsIn || e.follows(c) && recurs(c.callee) {
				recursive = append(recursive, i)
			}
			works[i].add(callee.total, 1)
			if e.facts.NoReturn[c.name] || !callee.mayEnd {
				succs[i], ends[i] = nil, callee.mayEnd
				break
			}
		}
		cycles[i] = works[i].cycles
	}

	nest := flow.NewNest(succs)
	e.countLoops(fn, nest)
	for _, block := range recursive {
		for loop := nest.Of[block]; loop != nil; loop = loop.Parent {
			loop.Count = 1
		}
	}
	result.frequencies = nest.Frequencies(cycles, ends)
	known := e.facts.Funcs[fn.name]
	followsProfile := e.profiled && known != nil && known.Weighted
	for i, block := range fn.asm.Blocks {
		if followsProfile {
			result.frequencies[i] = block.Frequency
		}
		result.own.add(workOf(fn.blocks[i]), result.frequencies[i])
		result.total.add(works[i], result.frequencies[i])
	}
	result.mayEnd = nest.MayEnd(ends)
	return result
}

// exits reports whether a function that does not return is an ordinary end of a program.
func exits(name string) bool {
	const rustExit = "3std7process4exit" // std::process::exit, in either mangling
	return slices.Contains([]string{"exit", "_exit", "_Exit", "quick_exit"}, name) || strings.Contains(name, rustExit)
}

// countLoops gives each loop of machine code the count of the IR loop that it was made from:
// the outermost that any of its blocks lies in. Where llc has made a nest of one loop, the
// outermost part gets the count, and a loop of its own making, as for an atomic, runs once.
func (e *estimator) countLoops(fn *compiled, nest *flow.Nest) {
	known := e.facts.Funcs[fn.name]
	sources := map[*flow.Loop]*flow.Loop{}
	for _, loop := range nest.Loops[1:] {
		if known == nil {
			loop.Count = facts.Iterations
			continue
		}
		var source *flow.Loop
		for _, node := range loop.Nodes {
			around := known.LoopOf[fn.asm.Blocks[node].Source]
			if around != nil && (source == nil || around.Depth < source.Depth) {
				source = around
			}
		}
		sources[loop] = source
		switch {
		case source == nil && known.Unnamed:
			loop.Count = facts.Iterations
		case source != nil && source != sources[loop.Parent]:
			loop.Count = source.Count
		}
	}
}
