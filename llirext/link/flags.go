package link

import (
	"fmt"
	"slices"
	"strings"
)

// behaviour says how the values that several modules give one flag are merged. The numbers are the LangRef's.
type behaviour int64

const (
	mustAgree   behaviour = iota + 1 // Error
	shouldAgree                      // Warning
	requires
	overrides
	appends
	appendsUnique
	greatest
	least
)

// changedBehaviour has the flags, by the start of their names, that older releases merge in another way. LLVM upgrades them as it reads a module.
var changedBehaviour = map[string]behaviour{"PIC Level": least, "PIE Level": greatest, "branch-target-enforcement": least, "sign-return-address": least}

// flag is a module flag: a tuple of a behaviour, a name and a value.
type flag struct {
	// operand is the tuple whose value is chosen so far.
	operand
	behaviour behaviour
	// appended has the members of all values, if they are appended.
	appended []operand
	// givers counts the modules that have it.
	givers int
}

func (f *flag) name() string   { return f.Node.Text(1) }
func (f *flag) value() operand { return f.member(2) }

func (f *flag) number() uint64 {
	n, _ := f.Node.Int(2)
	return uint64(n)
}

func (l *linker) readFlag(o operand) *flag {
	number, _ := o.Node.Int(0)
	f := &flag{operand: o, behaviour: behaviour(number), givers: 1}
	isList := f.behaviour == appends || f.behaviour == appendsUnique || f.behaviour == requires
	_, isNumber := o.Node.Int(2)
	isKnown := o.Node.Len() == 3 && f.behaviour >= mustAgree && f.behaviour <= least && strings.HasPrefix(f.member(1).Text, "!")
	if !isKnown || isList && f.value().Node == nil || f.behaviour == requires && f.value().Node.Len() != 2 || f.behaviour >= greatest && !isNumber {
		l.failf(o.place(), "a module flag is a behaviour from 1 to 8, a name, and a value that suits the behaviour")
		return nil
	}
	for i := 0; isList && i < f.value().Node.Len(); i++ {
		f.appended = append(f.appended, f.value().member(i))
	}
	for start, now := range changedBehaviour {
		if l.opaquePointers && isNumber && strings.HasPrefix(f.name(), start) && (f.behaviour == mustAgree || f.behaviour == greatest) {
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
		case f.behaviour == requires:
			requirements = append(requirements, o)
		case byName[f.name()] == nil:
			byName[f.name()], flags = f, append(flags, f)
		default:
			l.mergeFlag(byName[f.name()], f, ids)
		}
	}
	for _, f := range flags {
		members = append(members, l.spellFlag(f, f.givers < len(flagged), ids))
	}
	requirements = ids.distinct(requirements)
	for _, o := range requirements {
		pair := o.member(2)
		if f := byName[pair.Node.Text(0)]; f == nil || ids.of(f.value()) != ids.of(pair.member(1)) {
			l.failf(o.place(), "this requires the module flag %q to be %s, which it is not once the modules are linked", pair.Node.Text(0), pair.member(1).written())
		}
	}
	return append(members, takeAll(requirements)...)
}

// mergeFlag merges a later module's flag into the one of its name.
func (l *linker) mergeFlag(f, later *flag, ids *identities) {
	f.givers++
	if (f.behaviour == overrides) != (later.behaviour == overrides) {
		if later.behaviour == overrides {
			f.operand, f.behaviour = later.operand, overrides
		}
		return
	}
	both := []behaviour{f.behaviour, later.behaviour}
	if f.behaviour != later.behaviour && (!slices.Contains(both, shouldAgree) || slices.Max(both) < greatest) {
		l.failf(later.place(), "the module flag %q has behaviour %d here, and %d at %s", f.name(), later.behaviour, f.behaviour, f.place())
		return
	}
	differs := ids.of(f.value()) != ids.of(later.value())
	const disagreement = "the module flag %q is %s here, and %s at %s"
	if differs && slices.Contains(both, shouldAgree) {
		l.warnf(later.place(), disagreement, f.name(), later.value().written(), f.value().written(), f.place())
	}
	switch f.behaviour = slices.Max(both); {
	case differs && (f.behaviour == mustAgree || f.behaviour == overrides):
		l.failf(later.place(), disagreement, f.name(), later.value().written(), f.value().written(), f.place())
	case f.behaviour == greatest && later.number() > f.number(), f.behaviour == least && later.number() < f.number():
		f.operand = later.operand
	}
	f.appended = append(f.appended, later.appended...)
}

// spellFlag returns the node of a merged flag: a module's own if that says the same, or else a new one.
// isLacked says that some module has flags, but not this one.
func (l *linker) spellFlag(f *flag, isLacked bool, ids *identities) string {
	var value string
	switch stated, _ := f.Node.Int(0); {
	case f.behaviour == appendsUnique && f.givers > 1:
		value = "!{" + strings.Join(takeAll(ids.distinct(f.appended)), ", ") + "}"
	case f.behaviour == appends && f.givers > 1:
		value = "!{" + strings.Join(takeAll(f.appended), ", ") + "}"
	case f.behaviour == least && isLacked && f.value().Const != nil: // a module that lacks it counts as 0
		value = f.value().Const.Typ.Zero().String()
	case f.behaviour != behaviour(stated):
		value = f.value().take()
	default:
		return f.take()
	}
	l.newNodes = append(l.newNodes, fmt.Sprintf("!{i32 %d, %s, %s}", f.behaviour, f.member(1).take(), value))
	return string(appendNode(nil, l.firstNewNode+int64(len(l.newNodes)-1)))
}
