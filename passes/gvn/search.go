package gvn

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/coerce"
)

// search looks backwards from one load or store for what its location holds. It follows the
// accesses of MemorySSA block by block, and carries the address through phis.
type search struct {
	*Pass
	// asker is the load or store, and typ the type that it accesses.
	asker *ssa.Value
	typ   *ssa.Type
	// obstacle is what last ended a path, for the remarks; nil for the start of the function.
	obstacle *ssa.Value
	// steps counts down the budget of this search, and total that of the round.
	steps, total int

	serial  uint32
	visits  []visit // by block ID
	visited []*ssa.Block
	stack   []*ssa.Block
	pieces  []coerce.Piece
	locs    slab.Slab[alias.Location]
}

// visit is what the search knows about a block.
type visit struct {
	serial uint32
	// top and end are the location as it is called at the block's two ends, once the search has been there.
	top, end *alias.Location
	// source is what the location holds at the end, if the block itself shows that.
	source *source
	failed bool
	// own marks a block between the asker and the first join above it.
	own bool
}

// source is how to get the value at some place.
type source struct {
	pieces []coerce.Piece
	cost   int
	// If choice is not nil, the value is that of one of two other sources, as that select chooses.
	choice  *ssa.Value
	options [2]*source
}

// isWhole reports whether the source is an access of type t at the same address, which takes no coercion.
func (s *source) isWhole(t *ssa.Type) bool {
	return s.choice == nil && s.pieces[0].IsWhole(t) && !s.pieces[0].ViaCopy
}

// The budgets of the searches, in steps.
const (
	// searchBudget is the most that one search gets, and leastBudget what it gets even when the round has none left.
	searchBudget, leastBudget = 2000, 50
	// A round gets roundBudget, and budgetPerValue more for each value of the function.
	roundBudget, budgetPerValue = 10 * searchBudget, 100
)

// stepsAt is what it costs to look over the edges into b, which may be many even if few can run.
func stepsAt(b *ssa.Block) int { return 1 + len(b.Preds)/8 }

func (s *search) reset(p *Pass) {
	s.Pass, s.steps, s.total = p, 0, roundBudget+budgetPerValue*p.f.NumValues()
}

// start begins the search for an access, and returns its location.
func (s *search) start(asker *ssa.Value) *alias.Location {
	s.asker, s.typ, s.obstacle = asker, asker.AccessType(), nil
	s.total += max(s.steps, 0) // what the last search did not use
	s.steps = min(max(s.total, leastBudget), searchBudget)
	s.total -= s.steps
	s.serial++
	s.visited, s.pieces = s.visited[:0], s.pieces[:0]
	s.locs.Reset()
	q, _ := s.memory.QueryOf(s.memory.Of(asker))
	return s.keep(*q.Loc)
}

func (s *search) keep(loc alias.Location) *alias.Location {
	kept := s.locs.New()
	*kept = loc
	return kept
}

func (s *search) at(b *ssa.Block) *visit {
	if int(b.ID) >= len(s.visits) {
		s.visits = slab.Extended(s.visits, s.f.NumBlocks())
	}
	v := &s.visits[b.ID]
	if v.serial != s.serial {
		*v = visit{serial: s.serial}
	}
	return v
}

type outcome uint8

const (
	found outcome = iota
	blocked
	passed // nothing in the block tells or changes what the location holds
)

// origin returns the latest instruction of b that the address is made from and that is worth
// stopping at: an allocation, before which there is nothing, or a select.
func origin(b *ssa.Block, loc *alias.Location) *ssa.Value {
	var latest *ssa.Value
	for part := range loc.Parts {
		if part.Block == b && (part.Op == ssa.OpAlloca || part.Op == ssa.OpSelect) && (latest == nil || latest.Before(part)) {
			latest = part
		}
	}
	return latest
}

// scan looks up a block, from one of its accesses on. A load that would have to be cut up
// serves only if nothing above it in the block is as cheap.
func (s *search) scan(b *ssa.Block, a *memoryssa.Access, loc *alias.Location) (*source, outcome) {
	var best *source
	consider := func(src *source) {
		if src != nil && (best == nil || src.cost <= best.cost) {
			best = src
		}
	}
	limit, result, obstacle := origin(b, loc), passed, s.obstacle
	for ; a != nil && (limit == nil || limit.Before(a.Inst)); a = a.Prev() {
		v := a.Inst
		s.steps--
		if s.steps < 0 {
			obstacle, result = s.asker, blocked
			break
		}
		if v.Op == ssa.OpLoad {
			// The asker itself, met again round a loop, holds whatever is found for it.
			if at := s.aa.Of(v); at.SameRoot(loc.Address) && (v != s.asker || at.Offset != loc.Offset) {
				consider(s.from(b, a, loc))
				if best != nil && best.cost == 0 {
					return best, found
				}
			}
		}
		if a.Kind == memoryssa.Def && s.aa.MayWrite(v, loc) {
			consider(s.from(b, a, loc))
			obstacle, result = v, blocked
			break
		}
	}
	if result == passed && limit != nil {
		consider(s.fromOrigin(limit, a, loc))
		obstacle, result = limit, blocked
	}
	if best != nil {
		return best, found
	}
	s.obstacle = obstacle
	return nil, result
}

// from returns the source that an access is, together with any others that it takes to cover the location.
func (s *search) from(b *ssa.Block, a *memoryssa.Access, loc *alias.Location) *source {
	piece, ok := coerce.Provides(s.f, s.aa, a.Inst, loc)
	if !ok || piece.Kind == coerce.Loaded && piece.Size != loc.Size {
		return nil
	}
	mark := len(s.pieces)
	mayCoerce := s.asker.Op == ssa.OpLoad && (!s.NoCoerce || piece.Kind == coerce.Undefined)
	if !mayCoerce && !piece.IsWhole(s.typ) || !s.complete(piece, b, a, loc, 0, 0) {
		s.pieces = s.pieces[:mark]
		return nil
	}
	return s.priced(mark)
}

// fromConstant returns the source that a constant global is for a load of loc, or nil.
func (s *search) fromConstant(loc *alias.Location) *source {
	piece, ok := coerce.Constant(s.f, loc)
	if !ok || s.asker.Op != ssa.OpLoad || s.NoCoerce {
		return nil
	}
	s.pieces = append(s.pieces, piece)
	return s.priced(len(s.pieces) - 1)
}

// priced makes a source of the pieces from a mark on, if they can be built.
func (s *search) priced(mark int) *source {
	pieces := s.pieces[mark:len(s.pieces):len(s.pieces)]
	if s.asker.Op != ssa.OpLoad {
		return &source{pieces: pieces}
	}
	cost, ok := s.coerce.Cost(pieces, s.asker)
	if !ok {
		s.pieces = s.pieces[:mark]
		return nil
	}
	return &source{pieces: pieces, cost: cost}
}

// maxDepth bounds the pieces, copies and selects that one source is traced through.
const maxDepth = 8

// complete adds a piece of loc, which an access provides, and then finds the bytes on either side of
// it. loc starts at an offset in what the asker reads.
func (s *search) complete(piece coerce.Piece, b *ssa.Block, a *memoryssa.Access, loc *alias.Location, offset int64, depth int) bool {
	if piece.Kind == coerce.Copied {
		// The bytes are those that lay at the source just before, even if the two overlap.
		source := s.aa.Source(a.Inst)
		source.Tags = alias.Tags{}
		mark := len(s.pieces)
		if s.asker.Ordering != ssa.NotAtomic || !s.gather(b, a.Prev(), s.keep(source.Part(piece.From, piece.Size)), offset+piece.At, depth+1) {
			return false
		}
		for i := mark; i < len(s.pieces); i++ {
			s.pieces[i].ViaCopy = true
		}
	} else {
		placed := piece
		placed.At += offset
		s.pieces = append(s.pieces, placed)
	}
	end := piece.At + piece.Size
	return (piece.At == 0 || s.gather(b, a.Prev(), s.keep(loc.Part(0, piece.At)), offset, depth+1)) &&
		(end == loc.Size || s.gather(b, a.Prev(), s.keep(loc.Part(end, loc.Size-end)), offset+end, depth+1))
}

// gather adds the pieces of loc, looking only at what dominates an access.
func (s *search) gather(b *ssa.Block, a *memoryssa.Access, loc *alias.Location, offset int64, depth int) bool {
	add := func(piece coerce.Piece, ok bool) bool {
		piece.At = offset
		if ok {
			s.pieces = append(s.pieces, piece)
		}
		return ok
	}
	if add(coerce.Constant(s.f, loc)) {
		return true
	}
	for base := loc.Object.Value; b != nil && depth <= maxDepth; b, a = s.above(b, loc) {
		inBlock := base != nil && base.Block == b
		for ; a != nil && (!inBlock || !a.Inst.Before(base)); a = a.Prev() {
			writes := a.Kind == memoryssa.Def && s.aa.MayWrite(a.Inst, loc)
			s.steps--
			if s.steps < 0 {
				return false
			}
			if !writes && a.Inst.Op != ssa.OpLoad {
				continue
			}
			piece, ok := coerce.Provides(s.f, s.aa, a.Inst, loc)
			// The asker itself, met round a loop, serves with its value of the iteration before, but only whole.
			if ok && (writes || piece.Size == loc.Size) && (a.Inst != s.asker || piece.IsWhole(s.typ)) {
				return s.complete(piece, b, a, loc, offset, depth)
			}
			if writes {
				return false
			}
		}
		if inBlock {
			return add(coerce.Fresh(s.f, base, loc))
		}
	}
	return false
}

// above returns b's dominator and its last access, if no path from there to b may write loc.
func (s *search) above(b *ssa.Block, loc *alias.Location) (*ssa.Block, *memoryssa.Access) {
	parent := s.dom.Parent(b)
	s.steps--
	if parent == nil || s.steps < 0 {
		return nil, nil
	}
	for part := range loc.Parts {
		if part.Block == b {
			return nil, nil
		}
	}
	before, then := s.memory.Steps, s.memory.AtEnd(parent)
	clean := s.memory.AtStart(b) == then || s.memory.Walk(s.memory.AtStart(b), memoryssa.Query{Loc: loc, Lens: s.n.Lens()}, then) == then
	s.steps -= s.memory.Steps - before
	if !clean {
		return nil, nil
	}
	return parent, s.memory.Last(parent)
}

// fromOrigin returns what a location holds where its address comes into being, just below an access.
func (s *search) fromOrigin(v *ssa.Value, a *memoryssa.Access, loc *alias.Location) *source {
	mark := len(s.pieces)
	if s.asker.Op != ssa.OpLoad {
		return nil
	}
	if v.Op == ssa.OpAlloca {
		piece, ok := coerce.Fresh(s.f, v, loc)
		if !ok {
			return nil
		}
		s.pieces = append(s.pieces, piece)
		return s.priced(mark)
	}
	choice := &source{choice: v, cost: 1}
	for i := range choice.options {
		option, ok := s.aa.Substituted(loc, func(part *ssa.Value) *ssa.Value {
			if part == v {
				return v.Operand(1 + i)
			}
			return part
		})
		mark = len(s.pieces)
		if !ok || !s.gather(v.Block, a, s.keep(option), 0, 1) {
			return nil
		}
		choice.options[i] = s.priced(mark)
		if choice.options[i] == nil || choice.options[i].cost > 0 {
			return nil
		}
	}
	return choice
}

// across returns what a location at the top of b is called at the end of b.Preds[i], or nil.
func (s *search) across(b *ssa.Block, i int, loc *alias.Location) *alias.Location {
	if len(b.Preds) > 1 {
		loc = s.aa.AcrossIterations(loc)
	}
	for part := range loc.Parts {
		if part.Block != b {
			continue
		}
		moved, ok := s.aa.Substituted(loc, func(part *ssa.Value) *ssa.Value {
			if part.Block != b {
				return part
			}
			return s.translate(part, b, i, 0)
		})
		if !ok {
			s.obstacle = part
			return nil
		}
		return s.keep(moved)
	}
	return loc
}

// available reports whether a location's contents are known on every path to the end of a block.
// A cycle counts as known, so on failure all that this call visited is forgotten.
// If the search meets a block for which tolerate is true and fails there, it goes on.
func (s *search) available(start *ssa.Block, loc *alias.Location, tolerate func(b *ssa.Block) bool) bool {
	mark := len(s.visited)
	s.stack = s.stack[:0]
	ok := s.enter(start, loc, tolerate)
	for ok && len(s.stack) > 0 {
		b := s.stack[len(s.stack)-1]
		s.stack = s.stack[:len(s.stack)-1]
		top := s.at(b).top
		ok = b != s.f.Entry()
		if !ok {
			s.obstacle = nil
		}
		for i := 0; ok && i < len(b.Preds); i++ {
			if from := b.Preds[i].Block; s.n.Runs(from, b) {
				end := s.across(b, i, top)
				ok = end != nil && s.enter(from, end, tolerate)
			}
		}
	}
	if !ok {
		for _, b := range s.visited[mark:] {
			if v := s.at(b); !v.failed {
				v.end, v.source = nil, nil
				if !v.own {
					v.top = nil
				}
			}
		}
		s.visited = s.visited[:mark]
	}
	return ok
}

// enter scans a block from its end, and stacks it if the search must go on above it.
func (s *search) enter(b *ssa.Block, loc *alias.Location, tolerate func(b *ssa.Block) bool) bool {
	s.steps -= stepsAt(b)
	if s.steps < 0 {
		s.obstacle = s.asker
		return false
	}
	v := s.at(b)
	if v.end != nil { // one block cannot hand on two values
		return v.end.Address == loc.Address && (!v.failed || tolerate != nil && tolerate(b))
	}
	v.end, s.visited = loc, append(s.visited, b)
	if src := s.fromConstant(loc); src != nil {
		v.source = src
		return true
	}
	src, result := s.scan(b, s.memory.Last(b), loc)
	switch {
	case result == found:
		v.source = src
	case result == blocked:
		v.failed = true
		return tolerate != nil && tolerate(b)
	case v.top != nil:
		return v.top.Address == loc.Address
	default:
		v.top, s.stack = loc, append(s.stack, b)
	}
	return true
}
