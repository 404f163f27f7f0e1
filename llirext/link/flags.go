package link

import (
	"fmt"
	"strings"

	"github.com/llopt/llopt/internal/moduleflag"
)

// changedBehaviour has the flags, by the start of their names, that older releases merge in another way. LLVM upgrades them as it reads a module.
var changedBehaviour = map[string]moduleflag.Behaviour{
	"PIC Level": moduleflag.Min, "PIE Level": moduleflag.Max, "branch-target-enforcement": moduleflag.Min, "sign-return-address": moduleflag.Min,
}

// flag is a module flag: a tuple of a behaviour, a name and a value.
type flag struct {
	// operand is the tuple whose value is chosen so far.
	operand
	behaviour moduleflag.Behaviour
	// appended has the members of all values, if they are appended.
	appended []operand
	// modules counts those that have it.
	modules int
}

func (f *flag) name() string   { return f.Node.Text(moduleflag.NameOperand) }
func (f *flag) value() operand { return f.member(moduleflag.ValueOperand) }

func (f *flag) number() uint64 {
	n, _ := f.Node.Int(moduleflag.ValueOperand)
	return uint64(n)
}

func (f *flag) isInteger() bool {
	_, isInteger := f.Node.Int(moduleflag.ValueOperand)
	return isInteger
}

func (f *flag) isWellFormed() bool {
	hasName := f.Node.Len() == moduleflag.NumOperands && strings.HasPrefix(f.member(moduleflag.NameOperand).Text, "!")
	switch {
	case !hasName || !f.behaviour.IsValid():
		return false
	case f.behaviour == moduleflag.Require: // the name of another flag, and the value that it must have
		return f.value().Node.Len() == 2
	case f.behaviour.TakesNode():
		return f.value().Node != nil
	}
	return !f.behaviour.TakesInteger() || f.isInteger()
}

// readFlag returns nil for a flag that is malformed.
func (l *linker) readFlag(o operand) *flag {
	f := &flag{operand: o, behaviour: moduleflag.BehaviourOf(o.Node), modules: 1}
	if !f.isWellFormed() {
		l.failf(o.place(), "a module flag is a behaviour from 1 to 8, a name, and a value that suits the behaviour")
		return nil
	}
	if f.behaviour.TakesNode() {
		for i := range f.value().Node.Len() {
			f.appended = append(f.appended, f.value().member(i))
		}
	}
	mayBeOld := f.isInteger() && (f.behaviour == moduleflag.Error || f.behaviour == moduleflag.Max)
	for start, now := range changedBehaviour {
		if l.opaquePointers && mayBeOld && strings.HasPrefix(f.name(), start) {
			f.behaviour = now
		}
	}
	return f
}

// mergeFlags returns the members of llvm.module.flags.
func (l *linker) mergeFlags(operands []operand, ids *identities) (members []string) {
	var flags []*flag
	var requirements []operand
	byName := map[string]*flag{}
	flagged := map[*unit]bool{}
	for _, o := range operands {
		flagged[o.unit] = true
		switch f := l.readFlag(o); {
		case f == nil:
		case f.behaviour == moduleflag.Require:
			requirements = append(requirements, o)
		case byName[f.name()] == nil:
			byName[f.name()], flags = f, append(flags, f)
		default:
			l.mergeFlag(byName[f.name()], f, ids)
		}
	}
	for _, f := range flags {
		members = append(members, l.spellFlag(f, f.modules < len(flagged), ids))
	}
	requirements = ids.distinct(requirements)
	for _, o := range requirements {
		pair := o.member(moduleflag.ValueOperand)
		if f := byName[pair.Node.Text(0)]; f == nil || ids.of(f.value()) != ids.of(pair.member(1)) {
			l.failf(o.place(), "this requires the module flag %q to be %s, which it is not once the modules are linked", pair.Node.Text(0), pair.member(1).written())
		}
	}
	return append(members, takeAll(requirements)...)
}

// mergeFlag merges a later module's flag into the one of its name.
func (l *linker) mergeFlag(f, later *flag, ids *identities) {
	f.modules++
	if (f.behaviour == moduleflag.Override) != (later.behaviour == moduleflag.Override) {
		if later.behaviour == moduleflag.Override {
			f.operand, f.behaviour = later.operand, moduleflag.Override
		}
		return
	}
	// Two behaviours go together only as Warning and Max or Min, and then both apply.
	warns := f.behaviour == moduleflag.Warning || later.behaviour == moduleflag.Warning
	merged := max(f.behaviour, later.behaviour)
	if f.behaviour != later.behaviour && (!warns || !merged.TakesInteger()) {
		l.failf(later.place(), "the module flag %q has behaviour %d here, and %d at %s", f.name(), later.behaviour, f.behaviour, f.place())
		return
	}
	differs := ids.of(f.value()) != ids.of(later.value())
	const disagreement = "the module flag %q is %s here, and %s at %s"
	if differs && warns {
		l.warnf(later.place(), disagreement, f.name(), later.value().written(), f.value().written(), f.place())
	}
	f.behaviour = merged
	switch {
	case differs && (f.behaviour == moduleflag.Error || f.behaviour == moduleflag.Override):
		l.failf(later.place(), disagreement, f.name(), later.value().written(), f.value().written(), f.place())
	case f.behaviour == moduleflag.Max && later.number() > f.number(), f.behaviour == moduleflag.Min && later.number() < f.number():
		f.operand = later.operand
	}
	f.appended = append(f.appended, later.appended...)
}

// spellFlag returns the node of a merged flag: a module's own if that says the same, or else a new one.
// isLacked says that some module has flags, but not this one.
func (l *linker) spellFlag(f *flag, isLacked bool, ids *identities) string {
	var value string
	switch {
	case f.behaviour == moduleflag.AppendUnique && f.modules > 1:
		value = "!{" + strings.Join(takeAll(ids.distinct(f.appended)), ", ") + "}"
	case f.behaviour == moduleflag.Append && f.modules > 1:
		value = "!{" + strings.Join(takeAll(f.appended), ", ") + "}"
	case f.behaviour == moduleflag.Min && isLacked && f.value().Const != nil: // a module that lacks it counts as 0
		value = f.value().Const.Typ.Zero().String()
	case f.behaviour != moduleflag.BehaviourOf(f.Node):
		value = f.value().take()
	default:
		return f.take()
	}
	l.newNodes = append(l.newNodes, fmt.Sprintf("!{i32 %d, %s, %s}", f.behaviour, f.member(moduleflag.NameOperand).take(), value))
	return string(appendNode(nil, l.firstNewNode+int64(len(l.newNodes)-1)))
}
