package alias

import "github.com/llopt/llopt/llirext/ssa"

// Location is the bytes that an instruction accesses.
type Location struct {
	place
	// Size is a number of bytes, or Onwards or Anywhere.
	Size int64
	// sizedBy, if not nil, is the type accessed, whose size depends on the candidate layout. Size is then Onwards.
	sizedBy *ssa.Type
	Tags
	// Unchanging is set if nothing writes these bytes while they can be read.
	Unchanging bool
}

// The sizes that are not a number.
const (
	// Onwards is any number of bytes from the address on.
	Onwards = -1
	// Anywhere is any bytes of the object.
	Anywhere = -2
)

// Tags are the alias metadata of an access.
type Tags struct {
	typeTag, scopes, noAlias *ssa.Node
}

// SameType reports whether two accesses have the same type tag.
func (t *Tags) SameType(u *Tags) bool { return t.typeTag == u.typeTag }

// HasType reports whether the access has a type tag.
func (t *Tags) HasType() bool { return t.typeTag != nil }

func (a *Analysis) tagsOf(v *ssa.Value) Tags {
	f := a.f
	return Tags{f.Attachment(v, ssa.MDTBAA), f.Attachment(v, ssa.MDScope), f.Attachment(v, ssa.MDNoAlias)}
}

// At returns the location of some bytes at a pointer.
func (a *Analysis) At(pointer *ssa.Value, size int64) Location {
	loc := Location{place: a.placeOf(pointer, 0), Size: size}
	loc.Unchanging = a.isConstant(loc.Object)
	return loc
}

// Part returns the location of size bytes that start at an offset from loc.
func (loc *Location) Part(offset, size int64) Location {
	part := *loc
	part.Address, part.Size, part.sizedBy = loc.Plus(offset), size, nil
	return part
}

// Anywhere returns a location that holds loc whatever the values in its address are.
func (loc *Location) Anywhere() Location { return loc.Part(0, Anywhere) }

// Untyped returns loc without its type tag, as questions about a write must have it. A write may
// give memory a new type, so tags show only that a read does not see a write of another.
func (loc *Location) Untyped() *Location {
	if loc.typeTag == nil {
		return loc
	}
	untyped := *loc
	untyped.typeTag = nil
	return &untyped
}

// AcrossIterations returns loc as it may be compared with accesses of another iteration of a loop.
// A scope that is declared in a loop is a new one in each iteration, so it says nothing there.
func (a *Analysis) AcrossIterations(loc *Location) *Location {
	if loc.scopes == nil && loc.noAlias == nil || !a.DeclaresScopeInLoop() {
		return loc
	}
	unscoped := *loc
	unscoped.scopes, unscoped.noAlias = nil, nil
	return &unscoped
}

// DeclaresScopeInLoop reports whether llvm.experimental.noalias.scope.decl may run twice in one call of the function.
func (a *Analysis) DeclaresScopeInLoop() bool {
	if a.loopScopes == unasked {
		a.loopScopes = no
		for v := range a.f.Instructions() {
			if v.Is(ssa.IntrinsicScopeDecl) && a.dom.MayRepeat(v.Block) {
				a.loopScopes = yes
			}
		}
	}
	return a.loopScopes == yes
}

// Of returns what a load, store, cmpxchg or atomicrmw accesses, or what a memset or memcpy
// writes. The result is valid until the analysis is told of a change.
func (a *Analysis) Of(v *ssa.Value) *Location {
	facts := a.facts(v)
	if facts.accessEpoch == a.epoch {
		return &facts.access
	}
	tags := facts.access.Tags
	if facts.accessEpoch == 0 {
		tags = a.tagsOf(v)
	}
	if v.Call != nil {
		facts.access = a.At(v.Operand(1), a.length(v))
	} else {
		t := v.AccessType()
		facts.access = a.At(v.Address(), max(t.Size, Onwards))
		if t.Size < 0 {
			facts.access.sizedBy = t
		}
	}
	loc := &facts.access
	loc.Tags, facts.accessEpoch = tags, a.epoch
	if v.Op == ssa.OpLoad {
		loc.Unchanging = loc.Unchanging || v.Has(ssa.MDInvariant) || isImmutable(tags.typeTag)
	}
	return loc
}

// Source returns what a memcpy or memmove reads.
func (a *Analysis) Source(copy *ssa.Value) Location {
	loc := a.At(copy.Operand(2), a.length(copy))
	loc.Tags = a.Of(copy).Tags
	return loc
}

func (a *Analysis) length(call *ssa.Value) int64 {
	if n, ok := a.view.Leader(call.Operand(3)).Int(); ok && n < ssa.MaxSize {
		return int64(n)
	}
	return Onwards
}

// DropTypeTag is [Location.Untyped] in place.
func (loc *Location) DropTypeTag() { loc.typeTag = nil }
