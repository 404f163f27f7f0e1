package downgrade

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

//go:embed intrinsics.txt
var intrinsicList string

// isOverloaded has the intrinsics of LLVM 14, by their names without llvm. and without types.
var isOverloaded = sync.OnceValue(func() map[string]bool {
	table := map[string]bool{}
	for line := range strings.Lines(intrinsicList) {
		fields := strings.Fields(line)
		prefix, isEntry := strings.CutPrefix(fields[0], "llvm.")
		if !isEntry {
			continue
		}
		for _, word := range fields[1:] {
			name, overloaded := strings.CutSuffix(word, "*")
			table[prefix+name] = overloaded
		}
	}
	return table
})

// renamed has the names in LLVM 14 of intrinsics that have others now.
var renamed = map[string]string{
	"get.rounding": "flt.rounds", "stepvector": "experimental.stepvector", "vector.extract": "experimental.vector.extract",
	"vector.insert": "experimental.vector.insert", "vector.reverse": "experimental.vector.reverse",
	"vector.splice": "experimental.vector.splice",
}

// takesBytePointers has the intrinsics whose pointers are all i8*, or may point to anything. So are x86's.
var takesBytePointers = words.Of(`addressofreturnaddress adjust.trampoline clear_cache eh.dwarf.cfa eh.exceptionpointer eh.recoverfp
	eh.return.i32 eh.return.i64 eh.sjlj.longjmp eh.sjlj.setjmp eh.typeid.for frameaddress init.trampoline instrprof.increment
	instrprof.increment.step is.constant launder.invariant.group lifetime.end lifetime.start load.relative localaddress localrecover
	memcpy memcpy.element.unordered.atomic memcpy.inline memmove memmove.element.unordered.atomic memset memset.element.unordered.atomic
	objc.autorelease objc.autoreleasePoolPop objc.autoreleasePoolPush objc.autoreleaseReturnValue objc.release objc.retain
	objc.retainAutorelease objc.retainAutoreleaseReturnValue objc.retainAutoreleasedReturnValue objc.retainBlock objc.sync.enter
	objc.sync.exit objc.unsafeClaimAutoreleasedReturnValue objectsize prefetch ptrmask returnaddress sponentry stackguard stackrestore
	stacksave strip.invariant.group thread.pointer type.checked.load type.test va_copy va_end va_start var.annotation`)

// roundsToInteger has the intrinsics that take no vectors in LLVM 14.
var roundsToInteger = words.Of("lrint llrint lround llround")

// takesSlots has the intrinsics whose first pointers are i8**, with how many are.
var takesSlots = map[string]int{
	"gcroot": 1, "objc.copyWeak": 2, "objc.destroyWeak": 1, "objc.initWeak": 1, "objc.loadWeak": 1, "objc.loadWeakRetained": 1,
	"objc.moveWeak": 2, "objc.storeStrong": 1, "objc.storeWeak": 1,
}

// intrinsicTable has the functions that the output declares by itself.
type intrinsicTable struct {
	byName map[string]*ssa.Global
	order  []*ssa.Global
}

// isTranslated reports whether g is an intrinsic of the input that the output declares anew, if it calls it.
// A module with typed pointers, or with none, keeps those that LLVM 14 has.
func (d *downgrader) isTranslated(g *ssa.Global) bool {
	if g.Kind != ssa.GlobalFunction || g.Defined || !strings.HasPrefix(g.Name, "llvm.") || d.intrinsics.byName[g.Name] == g {
		return false
	}
	return !d.wasTyped || g.Implicit || strings.HasPrefix(g.Name, "llvm.dbg.") || !d.keepsNewerIntrinsics && isNewer(g.Name)
}

// isNewer reports whether LLVM 14 lacks an intrinsic, and has another way to say it.
func isNewer(full string) bool {
	name, overloads := splitName(full)
	_, isOld := isOverloaded()[name]
	return name != "" && !isOld || roundsToInteger.Has(name) && len(overloads) > 0 && overloads[0][0] == 'v'
}

// declared returns the function of a name, which is declared if it is not yet.
func (d *downgrader) declared(name string, signature *ssa.Type) *ssa.Global {
	table := &d.intrinsics
	g := table.byName[name]
	if g == nil {
		space := d.m.Layout.CodeSpace()
		g = &ssa.Global{Name: name, Index: -1, Type: signature, AddrSpace: space}
		g.HasAddrSpace = space != 0
		table.byName[name], table.order = g, append(table.order, g)
	}
	if g.Type != signature {
		d.refuse("calls of @%s with two types", name)
	}
	return g
}

// declarations returns those of the intrinsics. They need no attributes, which LLVM knows by the name.
func (d *downgrader) declarations() (lines []string) {
	for _, g := range d.intrinsics.order {
		lines = append(lines, text.Declaration(d.m.Module, g))
	}
	return lines
}

// splitName parts the name of an intrinsic into the name proper, without llvm., and the types that it is overloaded on.
func splitName(full string) (name string, overloads []string) {
	parts := strings.Split(strings.TrimPrefix(full, "llvm."), ".")
	for end := len(parts); end > 0; end-- {
		name = strings.Join(parts[:end], ".")
		_, isOld := isOverloaded()[name]
		if isOld || renamed[name] != "" || expansions[name] != nil || libraryFunctions.Has(name) {
			if slices.ContainsFunc(parts[end:], isNoType) {
				break
			}
			return name, parts[end:]
		}
	}
	return "", nil
}

// isNoType reports whether a part of a name is a word, as the last of llvm.memset.inline is. A type has a size.
func isNoType(part string) bool { return !strings.ContainsAny(part, "0123456789") }

// declare returns what LLVM 14 has for an intrinsic of the input that is called with a type.
func (d *downgrader) declare(g *ssa.Global, signature *ssa.Type) *ssa.Global {
	name, overloads := splitName(g.Name)
	if old := renamed[name]; old != "" {
		name = old
	}
	signature = d.typ(signature)
	params := slices.Clone(signature.Fields)
	overloaded, known := isOverloaded()[name]
	hasPointers := slices.ContainsFunc(append(params, signature.Elem), func(t *ssa.Type) bool { return t.Scalar().Kind == ssa.PointerType })
	pointee := d.types.I8
	switch {
	case !known, roundsToInteger.Has(name) && signature.Elem.Kind == ssa.VectorType:
		d.refuse("the intrinsic %s", g.Ident())
	case strings.HasPrefix(name, "masked."):
		pointee = d.maskedPointee(name, signature)
		i := slices.IndexFunc(params, func(t *ssa.Type) bool { return t.Scalar().Kind == ssa.PointerType })
		params[i] = d.pointerTo(pointee, params[i])
	case takesSlots[name] > 0:
		for i := range takesSlots[name] {
			params[i] = d.pointerTo(params[i], params[i])
		}
	case hasPointers && !takesBytePointers.Has(name) && !strings.HasPrefix(name, "x86."):
		d.refuse("the intrinsic %s", g.Ident())
	}
	full := "llvm." + name
	for _, overload := range overloads {
		_, space, isPointer := strings.Cut(overload, "p")
		isPointer = isPointer && token.Decimal(space) >= 0
		switch {
		case !overloaded && overload != "p0":
			d.refuse("the intrinsic %s", g.Ident())
		case !overloaded:
		case isPointer:
			full += "." + overload + pointee.Mangled()
		default:
			full += "." + overload
		}
	}
	return d.declared(full, d.types.Function(signature.Elem, params, signature.Variadic))
}

// maskedPointee returns what the pointer of a masked access points to: the vector, or else a lane.
func (d *downgrader) maskedPointee(name string, signature *ssa.Type) *ssa.Type {
	data := signature.Elem
	if data.Kind == ssa.VoidType {
		data = signature.Fields[0]
	}
	if data.Scalar().Kind == ssa.PointerType {
		d.refuse("a masked access to pointers")
	}
	if name == "masked.load" || name == "masked.store" {
		return data
	}
	return data.Scalar()
}

// intrinsic rewrites a call of an intrinsic.
func (f *function) intrinsic(v *ssa.Value, g *ssa.Global) {
	name, _ := splitName(g.Name)
	if v.Op == ssa.OpCall {
		if expand := expansions[name]; expand != nil {
			f.replace(v, expand(f, v))
			return
		}
		if libraryFunctions.Has(name) {
			f.replace(v, f.libraryCall(v, name))
			return
		}
		if name == "assume" && slices.ContainsFunc(v.Call.Site.Bundles, isNewerAssumption) {
			f.Remove(v)
			return
		}
		v = f.withOldArguments(v, name)
	}
	f.SetOperand(v, 0, f.Const(f.d.m.NewAddress(f.d.declare(g, f.callSignature(v)))))
}

func isNewerAssumption(b ssa.Bundle) bool { return b.Tag != `"align"` && b.Tag != `"nonnull"` }

// withOldArguments gives a call back an argument that LLVM 22 took away: a size or an alignment.
func (f *function) withOldArguments(v *ssa.Value, name string) *ssa.Value {
	ts, args := f.d.types, arguments(v)
	var at int
	var added *ssa.Value
	switch {
	case strings.HasPrefix(name, "lifetime.") && len(args) == 1:
		added = f.AllOnes(ts.I64)
		if slot := args[0]; slot.Op == ssa.OpAlloca && slot.NumOperands() == 0 && slot.Elem.Stride >= 0 {
			added = f.Number(ts.I64, uint64(slot.Elem.Stride))
		}
	case (name == "masked.load" || name == "masked.gather") && len(args) == 3:
		at, added = 1, f.Number(ts.I32, uint64(v.ArgAlign(1)))
	case (name == "masked.store" || name == "masked.scatter") && len(args) == 3:
		at, added = 2, f.Number(ts.I32, uint64(v.ArgAlign(2)))
	default:
		return v
	}
	spec := v.Spec()
	spec.Elem, spec.Site = nil, &ssa.CallSite{Tail: v.Call.Site.Tail, Bundles: v.Call.Site.Bundles}
	call := f.Before(v).Insert(spec, slices.Insert(v.Operands(), 1+at, added)...)
	f.replace(v, call)
	return call
}
