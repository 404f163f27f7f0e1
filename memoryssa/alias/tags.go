package alias

import "github.com/llopt/llopt/llirext/ssa"

// tagCache remembers recent comparisons of type tags. A module has few, and they repeat.
type tagCache struct {
	recent *[tagCacheSize]tagPair
}

const tagCacheSize = 512

type tagPair struct {
	x, y     *ssa.Node
	mayAlias bool
}

func (c *tagCache) mayAlias(x, y *Tags) bool {
	if x.scopes != nil && y.noAlias != nil && excludes(y.noAlias, x.scopes) || y.scopes != nil && x.noAlias != nil && excludes(x.noAlias, y.scopes) {
		return false
	}
	if x.typeTag == nil || y.typeTag == nil || x.typeTag == y.typeTag {
		return true
	}
	if c.recent == nil {
		c.recent = new([tagCacheSize]tagPair)
	}
	pair := &c.recent[(x.typeTag.ID*31+y.typeTag.ID)%uint32(len(c.recent))]
	if pair.x != x.typeTag || pair.y != y.typeTag {
		*pair = tagPair{x.typeTag, y.typeTag, typesMayAlias(readTag(x.typeTag), readTag(y.typeTag))}
	}
	return pair.mayAlias
}

// maxScopes bounds the lists of scopes that are compared.
const maxScopes = 128

// excludes reports whether, in some domain, noAlias lists every one of an access's scopes.
func excludes(noAlias, scopes *ssa.Node) bool {
	if noAlias.Len() > maxScopes || scopes.Len() > maxScopes {
		return false
	}
	listed := func(scope *ssa.Node) bool {
		for i := range noAlias.Len() {
			if noAlias.Node(i) == scope {
				return true
			}
		}
		return false
	}
	for i := range scopes.Len() {
		domain := scopes.Node(i).Node(1)
		all := domain != nil && listed(scopes.Node(i))
		for j := 0; all && j < scopes.Len(); j++ {
			all = scopes.Node(j).Node(1) != domain || listed(scopes.Node(j))
		}
		if all {
			return true
		}
	}
	return false
}

// tag is an access to a scalar at an offset in a base type. A type is a node of a name,
// followed by a type and an offset for each field; a scalar's one field is its parent.
type tag struct {
	base, scalar *ssa.Node
	offset       int64
}

func readTag(n *ssa.Node) tag {
	if n.Node(0) == nil { // the old form, where the tag is the scalar type
		return tag{base: n, scalar: n}
	}
	offset, _ := n.Int(2)
	return tag{n.Node(0), n.Node(1), offset}
}

// hasSizes reports whether a tag is in the newer format, whose types start with a parent and a size.
func (t tag) hasSizes() bool { return t.base.Node(0) != nil }

func isImmutable(n *ssa.Node) bool {
	if n == nil || n.Node(0) == nil {
		return false
	}
	flag, _ := n.Int(3)
	return flag == 1 && !readTag(n).hasSizes()
}

// maxTypeDepth bounds a walk through types, which malformed metadata could make endless.
const maxTypeDepth = 256

func typesMayAlias(x, y tag) bool {
	if x.hasSizes() || y.hasSizes() {
		return true
	}
	common := commonParent(x.scalar, y.scalar)
	if common == nil { // unrelated type systems say nothing about each other
		return true
	}
	if found, may := x.reaches(y, common); found {
		return may
	}
	_, may := y.reaches(x, common)
	return may
}

func commonParent(x, y *ssa.Node) *ssa.Node {
	for i := 0; x != nil && i < maxTypeDepth; i, x = i+1, x.Node(1) {
		for j, n := 0, y; n != nil && j < maxTypeDepth; j, n = j+1, n.Node(1) {
			if n == x {
				return x
			}
		}
	}
	return nil
}

// reaches follows t from its base type down to its scalar and on to the root, and reports
// whether that passes the base type of inner. If so, may says whether they are the same field.
func (t tag) reaches(inner tag, common *ssa.Node) (found, may bool) {
	if t.base == t.scalar && t.scalar == common {
		return true, true
	}
	at, offset := t.base, t.offset
	for range maxTypeDepth {
		if at == nil {
			return false, false
		}
		if at == inner.base {
			return true, offset == inner.offset || at == t.scalar || inner.base == inner.scalar
		}
		field := 1
		for next, ok := at.Int(field + 3); ok && next <= offset; next, ok = at.Int(field + 3) {
			field += 2
		}
		start, _ := at.Int(field + 1)
		at, offset = at.Node(field), offset-start
	}
	return true, true
}
