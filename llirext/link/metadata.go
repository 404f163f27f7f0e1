package link

import (
	"math"
	"strconv"
	"strings"

	"github.com/llopt/llopt/internal/moduleflag"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

// numberGroupsAndNodes makes one attribute group of those that are alike, and gives each module's metadata numbers of its own.
// Nodes that are alike need no merging, since whoever reads the result takes them for one.
func (l *linker) numberGroupsAndNodes() {
	byMembers, next := map[string]string{}, int64(0)
	for _, u := range l.units {
		u.groups = map[int64]string{}
		for id, list := range u.Groups() {
			members := u.translate(text.GroupMembers(list))
			if u.isKept {
				next = id
			} else if u.groups[id] = byMembers[members]; u.groups[id] != "" || members == "" {
				continue
			}
			name := "#" + strconv.FormatInt(next, 10)
			u.groups[id], byMembers[members] = name, name
			l.groups = append(l.groups, "attributes "+name+" = { "+members+"}")
			next++
		}
		u.firstNode = l.firstNewNode
		if l.firstNewNode += u.NodeBound(); l.firstNewNode > math.MaxInt32 && len(l.units) > 1 {
			l.failf(place{u, 0}, "the numbers of the modules' metadata add up to more than the limit of %d", math.MaxInt32)
		}
	}
}

func appendNode(text []byte, number int64) []byte {
	return strconv.AppendInt(append(text, '!'), number, 10)
}

// operand is one of a tuple of some module.
type operand struct {
	unit *unit
	ssa.NodeOperand
}

func (o operand) member(i int) operand { return operand{o.unit, o.Node.Operand(i)} }

func (o operand) place() place {
	if o.Ref == nil {
		return place{o.unit, 0}
	}
	return place{o.unit, int(o.Ref.Offset)}
}

// written spells the operand as its module does.
func (o operand) written() string {
	tuple := text.Node(o.unit.Module.Module, &ssa.Node{Operands: []ssa.NodeOperand{o.NodeOperand}})
	return strings.TrimSuffix(strings.TrimPrefix(tuple, "!{"), "}")
}

// take spells the operand for the result, which then gets the nodes that it names.
func (o operand) take() string {
	written := o.written()
	o.unit.listed = append(o.unit.listed, written)
	return o.unit.translate(written)
}

// namedList is a list such as !llvm.dbg.cu.
type namedList struct {
	name     string
	operands []operand
	// members spell those that stay.
	members []string
}

// mergeNamedMetadata joins the lists of one name.
func (l *linker) mergeNamedMetadata() {
	byName := map[string]*namedList{}
	for _, u := range l.units {
		for _, named := range u.NamedMetadata {
			list := byName[named.Name]
			if list == nil {
				list = &namedList{name: named.Name}
				byName[named.Name], l.lists = list, append(l.lists, list)
			}
			node, err := u.Loader.Node(named.List)
			if err != nil {
				l.faults = append(l.faults, err)
				continue
			}
			for _, o := range node.Operands {
				list.operands = append(list.operands, operand{u, o})
			}
		}
	}
	ids := &identities{byNode: map[*ssa.Node]int{}, byContents: map[string]int{}}
	for _, list := range l.lists {
		if list.name == moduleflag.ListName {
			list.members = l.mergeFlags(list.operands, ids)
		} else {
			list.members = takeAll(ids.distinct(list.operands))
		}
	}
}

func takeAll(operands []operand) (spelled []string) {
	for _, o := range operands {
		spelled = append(spelled, o.take())
	}
	return spelled
}
