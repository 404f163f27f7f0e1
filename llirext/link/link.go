// Package link joins modules into one, by the rules of llvm-link.
//
// The text is the module, so it is linked as text. Each input is indexed, the symbols are resolved, and what is
// still needed is copied. Only names and numbers that collide are changed on the way.
//
//	index ─ one dialect ─ resolve symbols ─ what is used ─ name symbols and types ─ copy
//
// The package keeps no global state and is safe for concurrent use.
package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

// Input is the text of one module.
type Input struct {
	// Name labels it in errors and warnings.
	Name string
	Text []byte
}

// Options says how to link. The zero value links as llvm-link does.
type Options struct {
	// Keep, when set, chooses the definitions that other code may name, by their unescaped names. A linkonce one then stays although nothing uses it.
	Keep func(name string) bool
	// WholeProgram says that no other definition will be replaced later. A call of an alias then names the function itself.
	WholeProgram bool
	// Workers limits how many inputs are processed at once. Zero means one for each CPU.
	Workers int

	// keepsFirst keeps all of the first input, under its own numbers, and its typed pointers.
	keepsFirst bool
}

// Result is a linked module.
type Result struct {
	// File has the text. It places each offset in the input that the line came from.
	*token.File
	// Warnings are what the inputs disagree on, where that does not keep them from being linked.
	Warnings []*token.Error

	// renamed has the new names of a kept input's local symbols, by the old ones.
	renamed map[string]string
}

// Name is what a linked module is called.
const Name = "<linked>"

// Texts links modules, in order. An error is the context's, an [*token.Error], or several of those, joined as by [errors.Join].
func Texts(ctx context.Context, inputs []Input, opts Options) (*Result, error) {
	if len(inputs) == 0 {
		return nil, &token.Error{File: Name, Message: "there is no module to link"}
	}
	size := 0
	for _, input := range inputs {
		if size += len(input.Text); size > token.MaxSource {
			return nil, tooLarge(input.Name)
		}
	}
	l := &linker{Options: opts, units: make([]*unit, len(inputs))}
	err := l.inParallel(ctx, func(i int) error {
		m, err := text.Parse(inputs[i].Name, inputs[i].Text)
		l.units[i] = &unit{Module: m, isKept: i == 0 && opts.keepsFirst}
		return err
	})
	if err != nil {
		return nil, err
	}
	l.chooseDialect()
	if err := l.inParallel(ctx, func(i int) error { return l.upgrade(l.units[i]) }); err != nil {
		return nil, err
	}
	if err := l.plan(); err != nil {
		return nil, err
	}
	if err := l.inParallel(ctx, func(i int) error { return l.write(l.units[i]) }); err != nil {
		return nil, err
	}
	return l.join()
}

func tooLarge(name string) error {
	return &token.Error{File: name, Message: fmt.Sprintf("the modules together are larger than the limit of %d bytes", token.MaxSource)}
}

// linker is one call of [Texts].
type linker struct {
	Options
	dialect
	units []*unit

	triple, layout string
	// external has the symbols that are not local, and comdats the copy of each comdat that is chosen, by name.
	external map[token.Name]*symbol
	comdats  map[string]*comdat
	// lists is the named metadata, and newNodes are the module flags that no input has in that form.
	lists    []*namedList
	newNodes []string
	// firstNewNode is the number after those of the inputs' metadata.
	firstNewNode int64
	groups       []string

	faults   []error
	warnings []*token.Error
	// readers lets one input be read in the memory of another.
	readers sync.Pool
}

// unit is one input, and what becomes of its names.
type unit struct {
	*text.Module
	// isKept is set if none of it may be dropped, and its types and numbers stay.
	isKept bool
	// assembly has the words of its assembly, and intrinsics the names that its intrinsics have with opaque pointers.
	assembly   map[string]bool
	intrinsics map[string]string

	// symbols has what each global's name stands for, and copies the local symbol of a body that lost but is still needed.
	symbols []*symbol // by the global's index
	copies  map[*ssa.Global]*symbol
	// uses spells each global as an operand, or is empty where that is as in the input.
	uses []string // by the global's index
	// typeNames spells the types that are spelled otherwise than in the input, and ownTypes has the definitions that stay.
	typeNames map[token.Name]string
	ownTypes  []token.Span
	groups    map[int64]string
	firstNode int64
	// listed has what the named metadata takes from it, as it spells that.
	listed []string

	types, globals, nodes output
	warnings              []*token.Error
}

// inParallel does something for the index of each input, and returns the first input's error.
func (l *linker) inParallel(ctx context.Context, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(cmp.Or(max(l.Workers, 0), runtime.GOMAXPROCS(0)))
	errs := make([]error, len(l.units))
	for i := range errs {
		group.Go(func() error {
			if errs[i] = ctx.Err(); errs[i] == nil {
				errs[i] = do(i)
			}
			return errs[i]
		})
	}
	if group.Wait() == nil {
		return nil
	}
	err := cmp.Or(ctx.Err(), cmp.Or(errs...))
	if fault, ok := errors.AsType[*token.Error](err); ok { // a fragment cannot be linked
		fault.Message = strings.TrimSuffix(fault.Message, token.FragmentHint)
	}
	return err
}

// plan decides all that one input's text depends on the others for.
func (l *linker) plan() error {
	l.chooseTarget()
	if len(l.faults) > 0 { // each symbol would clash too, if these are two builds of one module
		return errors.Join(l.faults...)
	}
	l.mergeTypes()
	l.chooseComdats()
	l.resolve()
	l.markUsed()
	l.nameSymbols()
	l.numberGroupsAndNodes()
	l.mergeNamedMetadata()
	return errors.Join(l.faults...)
}

// place is where something is written.
type place struct {
	*unit
	offset int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.Name, p.Line(p.offset)) }

// maxFaults bounds the errors that are reported. One module that is given twice has a clash for each symbol.
const maxFaults = 20

func (l *linker) failf(at place, format string, args ...any) {
	if len(l.faults) < maxFaults {
		l.faults = append(l.faults, at.Errorf(at.offset, format, args...))
	}
}

func (l *linker) warnf(at place, format string, args ...any) {
	l.warnings = append(l.warnings, at.Errorf(at.offset, format, args...))
}
