package downgrade

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// libraryFunctions are the newer intrinsics that llc turns into calls of the C library's functions of those names.
var libraryFunctions = words.Of("acos asin atan atan2 cosh exp10 frexp ldexp modf sincos sinh tan tanh")

// libraryCall builds one of [libraryFunctions], a lane at a time.
func (f *function) libraryCall(call *ssa.Value, name string) *ssa.Value {
	b, args := f.Before(call), arguments(call)
	if len(args) == 0 || args[0].Type.Scalar().Kind != ssa.FloatType || args[0].Type.Scalable {
		f.d.refuse("%s on %s", directCallee(call).Ident(), call.Type)
	}
	var results []*ssa.Value
	if args[0].Type.Kind == ssa.VectorType {
		results = f.byLane(call, name)
	} else {
		results = f.scalarCall(call, name, args)
	}
	if call.Type.Kind != ssa.StructType {
		return results[0]
	}
	pair := f.Poison(call.Type)
	for i, result := range results {
		pair = b.InsertValue(pair, result, uint64(i))
	}
	return pair
}

// resultTypes returns the members of a call's result, or that result alone.
func resultTypes(call *ssa.Value) []*ssa.Type {
	if call.Type.Kind == ssa.StructType {
		return call.Type.Fields
	}
	return []*ssa.Type{call.Type}
}

// byLane returns the results of an intrinsic on vectors.
func (f *function) byLane(call *ssa.Value, name string) (results []*ssa.Value) {
	b := f.Before(call)
	for _, t := range resultTypes(call) {
		results = append(results, f.Poison(t))
	}
	for lane := range call.Operand(1).Type.Len {
		index := f.Number(f.d.types.I32, uint64(lane))
		args := arguments(call)
		for i, vector := range args {
			args[i] = b.Insert(ssa.Spec{Op: ssa.OpExtractElement, Type: vector.Type.Scalar()}, vector, index)
		}
		for i, x := range f.scalarCall(call, name, args) {
			results[i] = b.Insert(ssa.Spec{Op: ssa.OpInsertElement, Type: results[i].Type}, results[i], x, index)
		}
	}
	return results
}

// scalarCall returns the one or two results of an intrinsic for some scalars. The library has nothing for half, so that goes through float.
func (f *function) scalarCall(call *ssa.Value, name string, args []*ssa.Value) []*ssa.Value {
	b, ts := f.Before(call), f.d.types
	for i, x := range args {
		if x.Type.String() == "half" {
			args[i] = b.Cast(ssa.OpFPExt, x, ts.Leaf(ssa.FloatType, "float", 32))
		}
	}
	var results []*ssa.Value
	switch name {
	case "sincos": // The function of that name is not in every C library.
		results = append(results, f.pureCall(call, "sin", args), f.pureCall(call, "cos", args))
	case "modf":
		results = f.callWithSlot(call, name, args[0], args[0].Type)
	case "frexp":
		results = f.callWithSlot(call, name, args[0], ts.I32)
	case "ldexp":
		if args[1].Type != ts.I32 {
			f.d.refuse("llvm.ldexp with an exponent of type %s", args[1].Type)
		}
		fallthrough
	default:
		results = append(results, f.pureCall(call, name, args))
	}
	for i, t := range resultTypes(call) {
		if t = t.Scalar(); t.Kind == ssa.IntType {
			results[i] = b.Resize(ssa.OpSExt, results[i], t)
		} else if t != results[i].Type {
			results[i] = b.Cast(ssa.OpFPTrunc, results[i], t)
		}
	}
	return results
}

// pureCall calls a function that only computes. The intrinsic leaves errno alone as far as the program can tell, and so must the call.
func (f *function) pureCall(call *ssa.Value, name string, args []*ssa.Value) *ssa.Value {
	return f.callLibrary(call, name, "readnone", args)
}

// callWithSlot calls a function that stores its second result through a pointer, and returns both results.
func (f *function) callWithSlot(call *ssa.Value, name string, x *ssa.Value, second *ssa.Type) []*ssa.Value {
	if f.d.m.Layout.AllocaSpace() != 0 {
		f.d.refuse("llvm.%s where the stack has its own address space", name)
	}
	slot := f.Before(f.Entry().First()).Alloca(second, 0)
	first := f.callLibrary(call, name, "argmemonly", []*ssa.Value{x, slot})
	return []*ssa.Value{first, f.Before(call).Load(second, slot, 0)}
}

// callLibrary calls the variant of a function of math.h that takes and returns the type of the first argument.
func (f *function) callLibrary(call *ssa.Value, name, memory string, args []*ssa.Value) *ssa.Value {
	d := f.d
	var params []*ssa.Type
	for _, x := range args {
		params = append(params, x.Type)
	}
	signature := d.types.Function(params[0], params, false)
	name += d.librarySuffix(params[0])
	g := d.m.Lookup(token.Name{Text: name})
	switch {
	case g == nil:
		g = d.declared(name, signature)
	case g.Defined || !g.Type.Matches(signature):
		d.refuse("%s in a module with its own %s", directCallee(call).Ident(), g.Ident())
	}
	attrs := ssa.NewAttrSet(ssa.Attribute{Name: "nounwind"}, ssa.Attribute{Name: memory})
	return f.Before(call).Call(g, ssa.AttrList{Func: attrs}, args...)
}

// otherLongDouble has the targets whose long double is not fp128, though they have that type.
var otherLongDouble = []string{"x86", "i386", "i486", "i586", "i686", "powerpc", "ppc"}

func (d *downgrader) librarySuffix(t *ssa.Type) string {
	isTarget := func(prefix string) bool { return strings.HasPrefix(d.m.Triple, prefix) }
	switch t.String() {
	case "float":
		return "f"
	case "double":
		return ""
	case "fp128":
		if d.m.Triple == "" || slices.ContainsFunc(otherLongDouble, isTarget) {
			return "f128"
		}
	}
	return "l"
}
