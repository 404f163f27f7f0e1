package link

import (
	"strconv"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// This file makes one struct of all that have the same body, so that a call agrees with a callee from another module.
// A name means nothing outside its module, except that an opaque struct has nothing else.

// structClasses divides the named structs of all modules into those that become one.
type structClasses struct {
	// class numbers each struct's class, and earlier did so in the round before.
	class, earlier map[*ssa.Type]int
	byBody         map[string]int
	count          int
	// apart has the structs that each stay a class of their own.
	apart map[*ssa.Type]bool
}

// classify finds the classes. Only typed pointers can lead a struct back to itself. What they point to is
// first told apart by name alone, and then by class, until that splits no class any more.
func (l *linker) classify() map[*ssa.Type]int {
	c := structClasses{apart: map[*ssa.Type]bool{}}
	var all []*ssa.Type
	for _, u := range l.units {
		for _, t := range u.Types.Structs() {
			all, c.apart[t] = append(all, t), u.isKept
		}
	}
	for before := -1; c.count != before; {
		before = c.count
		c.earlier, c.class, c.byBody, c.count = c.class, make(map[*ssa.Type]int, len(all)), map[string]int{}, 0
		for _, t := range all {
			c.classOf(t)
		}
		if l.opaquePointers {
			break
		}
	}
	return c.class
}

func (c *structClasses) classOf(t *ssa.Type) int {
	if class, known := c.class[t]; known {
		return class
	}
	body := "opaque " + t.String()
	if !t.IsOpaque() {
		body = string(c.appendParts(nil, t, false))
	}
	class, exists := c.byBody[body]
	if !exists || c.apart[t] {
		class = c.count
		c.count++
	}
	if !exists {
		c.byBody[body] = class
	}
	c.class[t] = class
	return class
}

// appendType appends a text that is the same for two types exactly if they become one.
func (c *structClasses) appendType(key []byte, t *ssa.Type, isPointee bool) []byte {
	switch {
	case t.IsNamed() && isPointee:
		return strconv.AppendInt(append(key, t.String()+"#"...), int64(c.earlier[t]), 10)
	case t.IsNamed():
		return strconv.AppendInt(append(key, '#'), int64(c.classOf(t)), 10)
	case t.Elem == nil && t.Kind != ssa.StructType:
		return append(key, t.String()...)
	}
	return c.appendParts(key, t, isPointee || t.Kind == ssa.PointerType)
}

func (c *structClasses) appendParts(key []byte, t *ssa.Type, isPointee bool) []byte {
	key = append(key, '(', byte('A'+t.Kind))
	key = strconv.AppendBool(key, t.Packed || t.Scalable || t.Variadic)
	key = strconv.AppendInt(key, t.Len+int64(t.AddrSpace), 10)
	if t.Elem != nil {
		key = c.appendType(append(key, ' '), t.Elem, isPointee)
	}
	for _, field := range t.Fields {
		key = c.appendType(append(key, ' '), field, isPointee)
	}
	return append(key, ')')
}

// mergeTypes gives each class the name of its first struct, or a free one like it. A name for a type that is no struct is spelled out.
func (l *linker) mergeTypes() {
	classes, names, taken := l.classify(), map[int]token.Name{}, newNamer()
	for _, u := range l.units {
		u.typeNames = map[token.Name]string{}
		var aliases []token.Name
		for _, definition := range u.TypeDefinitions {
			lexer := u.Lexer()
			own := token.NameOf(u.Source()[definition.Start+1 : lexer.NameEnd(int(definition.Start))])
			t := u.Types.Named(own)
			isStruct := t.IsNamed() && t.Offset() == int(definition.Start)
			if !isStruct && !u.isKept {
				aliases = append(aliases, own)
				continue
			}
			name, exists := names[classes[t]]
			if !exists || !isStruct {
				name = taken.claim(own)
				u.ownTypes = append(u.ownTypes, definition)
			}
			if isStruct {
				names[classes[t]] = name
			}
			if name != own {
				u.typeNames[own] = "%" + name.String()
			}
		}
		spelledOut := make([]string, len(aliases))
		for i, alias := range aliases {
			spelledOut[i] = u.translate(u.Types.Named(alias).String())
		}
		for i, alias := range aliases {
			u.typeNames[alias] = spelledOut[i]
		}
	}
}
