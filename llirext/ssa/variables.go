package ssa

// Variables says how a call may access the unexposed variables: see [Global.Unexposed]. Variables
// whose numbers are equal modulo the size of a set count as one. The zero value is no access.
type Variables struct {
	reads, writes variableSet
	// Open is set if it may run code that is not known, or wait for another thread. Only a confined variable is safe from that.
	Open bool
}

type variableSet [4]uint64

func (s *variableSet) bit(g *Global) (word *uint64, mask uint64) {
	return &s[int(g.Unexposed/64)%len(s)], 1 << (g.Unexposed % 64)
}

// Add notes accesses to an unexposed variable.
func (vs *Variables) Add(g *Global, how ModRef) {
	if word, mask := vs.reads.bit(g); how&Ref != 0 {
		*word |= mask
	}
	if word, mask := vs.writes.bit(g); how&Mod != 0 {
		*word |= mask
	}
}

// Include adds the accesses of a callee.
func (vs *Variables) Include(other *Variables) {
	for i := range vs.reads {
		vs.reads[i] |= other.reads[i]
		vs.writes[i] |= other.writes[i]
	}
	vs.Open = vs.Open || other.Open
}

// On returns how an unexposed variable may be accessed.
func (vs *Variables) On(g *Global) (how ModRef) {
	if vs.Open && !g.Confined {
		return Ref | Mod
	}
	if word, mask := vs.reads.bit(g); *word&mask != 0 {
		how |= Ref
	}
	if word, mask := vs.writes.bit(g); *word&mask != 0 {
		how |= Mod
	}
	return how
}

var (
	everyVariable = variableSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
	anyVariables  = Variables{everyVariable, everyVariable, true}
	openVariables = Variables{Open: true}
	noVariables   Variables
)

// VariablesOf returns how a call may access the unexposed variables, its arguments aside. The caller must not change the result.
func (f *Func) VariablesOf(call *Value) *Variables {
	c, callee := call.Call, call.Operand(0).Const
	switch {
	case c.Callee == nil && callee != nil && callee.Kind != ConstAsm: // it disagrees with its callee, whose address need not be taken
		return &anyVariables
	case c.Callee == nil || !c.Callee.Defined:
		if c.Attrs.Memory().On(OtherMem) != 0 || call.MayRelease() || call.Volatile {
			return &openVariables
		}
		return &noVariables
	}
	known := &c.Callee.Prototype
	if f.Prototypes != nil {
		if found := f.Prototypes(c.Callee); found != nil {
			known = found
		}
	}
	if known.Variables == nil || c.Bundled {
		return &anyVariables
	}
	return known.Variables
}
