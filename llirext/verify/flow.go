package verify

import "github.com/llopt/llopt/llirext/ssa"

func (c *funcChecker) block(b *ssa.Block) {
	first, reachable := b.FirstNonPhi(), c.dom.Has(b)
	for v := b.First(); v != nil; v = v.Next() {
		c.at = v.Offset()
		if (v.Op == ssa.OpPhi || v.Op.IsPad()) && first.Before(v) {
			c.failf("a %s must be at the top of its block", v.Op)
		}
		c.operands(v, reachable)
		c.instruction(v)
		if v.Attachments != nil {
			c.attachments(v)
		}
	}
	c.parallelEdges(b)
	c.unwindEdges(b)
}

func (c *funcChecker) operands(v *ssa.Value, reachable bool) {
	for i := range v.NumOperands() {
		x := v.Operand(i)
		switch {
		case x.Const != nil:
			if x.Const.Global != nil && x.Const.Global.Intrinsic != ssa.NotIntrinsic && !mayNameIntrinsic(v, i) {
				c.failf("%s is an intrinsic, which can only be called", x.Const.Global.Ident())
			}
		case reachable && x.IsInstruction() && !c.reaches(x, v, i):
			c.at = v.Use(i).Offset()
			c.failf("%s is used where its definition, at line %d, does not dominate", c.f.Spell(x), c.m.Line(x.Offset()))
		}
	}
}

// mayNameIntrinsic reports whether operand i of v is a callee or in a bundle.
func mayNameIntrinsic(v *ssa.Value, i int) bool {
	return v.Call != nil && (i == 0 || i > int(v.Call.NumArgs))
}

// reaches reports whether x is computed on every path to operand i of user.
func (c *funcChecker) reaches(x, user *ssa.Value, i int) bool {
	if user.Op != ssa.OpPhi {
		return c.dom.Available(x, user)
	}
	edge := user.Block.Preds[i]
	if x == edge.Block.Term() {
		return x.Op != ssa.OpInvoke || edge.Index == 0
	}
	return !c.dom.Has(edge.Block) || c.dom.Available(x, edge.Block.Term())
}

// parallelEdges checks that a phi gets one value from all the edges of one block.
func (c *funcChecker) parallelEdges(b *ssa.Block) {
	if b.First().Op != ssa.OpPhi {
		return
	}
	var firstFrom map[*ssa.Block]int
	for i, e := range b.Preds {
		if len(e.Block.Succs) == 1 || len(e.Block.Succs) == 2 && e.Block.Succs[0].Block != e.Block.Succs[1].Block {
			continue
		}
		j, seen := firstFrom[e.Block]
		if !seen {
			if firstFrom == nil {
				firstFrom = map[*ssa.Block]int{}
			}
			firstFrom[e.Block] = i
			continue
		}
		for phi := range b.Phis() {
			if surelyDiffer(phi.Operand(i), phi.Operand(j)) {
				c.at = phi.Offset()
				c.failf("this phi has different values for the edges from %s", c.f.Spell(e.Block.Label()))
			}
		}
	}
}

// surelyDiffer allows for two constants being one value that is spelled in two ways.
func surelyDiffer(x, y *ssa.Value) bool {
	return x != y && (x.Const == nil || y.Const == nil || x.IsConst(ssa.ConstInt) && y.IsConst(ssa.ConstInt))
}

func (c *funcChecker) unwindEdges(b *ssa.Block) {
	term := b.Term()
	c.at = term.Offset()
	for i, e := range b.Succs {
		unwinds := term.Op == ssa.OpInvoke && i == 1 || term.Op == ssa.OpCatchSwitch || term.Op == ssa.OpCleanupRet
		isHandler := term.Op == ssa.OpCatchSwitch && (!term.Unwinds || i < len(b.Succs)-1)
		pad := e.Block.FirstNonPhi().Op
		switch {
		case unwinds && !pad.IsPad():
			c.failf("unwinding must lead to an exception pad, but %s starts with %s", c.f.Spell(e.Block.Label()), pad)
		case !unwinds && pad.IsPad():
			c.failf("only unwinding may lead to %s, which starts with %s", c.f.Spell(e.Block.Label()), pad)
		case isHandler != (pad == ssa.OpCatchPad):
			c.failf("the handlers of a catchswitch, and only they, start with a catchpad, but %s starts with %s", c.f.Spell(e.Block.Label()), pad)
		case term.Op == ssa.OpCleanupRet && e.Block.FirstNonPhi() == term.Operand(0):
			c.failf("a cleanuppad cannot unwind to itself")
		case isHandler && e.Block.FirstNonPhi().Operand(0) != term:
			c.failf("the catchpad in %s is not within this catchswitch", c.f.Spell(e.Block.Label()))
		}
	}
}

// exceptionHandling checks a pad, or an instruction that leaves one.
func (c *funcChecker) exceptionHandling(v *ssa.Value) {
	if c.f.Personality == nil {
		c.failf("a function with a %s needs a personality", v.Op)
	}
	switch v.Op {
	case ssa.OpLandingPad, ssa.OpResume:
		c.landing(v)
	case ssa.OpCatchPad:
		c.padOperand(v, ssa.OpCatchSwitch)
	case ssa.OpCatchRet:
		c.padOperand(v, ssa.OpCatchPad)
	case ssa.OpCleanupRet:
		c.padOperand(v, ssa.OpCleanupPad)
	default:
		if parent := v.Operand(0); parent.Const == nil && parent.Op != ssa.OpCatchPad && parent.Op != ssa.OpCleanupPad || parent == v {
			c.failf("a %s is within none, a catchpad or a cleanuppad, not this %s", v.Op, parent.Op)
		}
	}
}

func (c *funcChecker) padOperand(v *ssa.Value, want ssa.Op) {
	if found := v.Operand(0); found.Op != want {
		c.failf("a %s names a %s, but %s is a %s", v.Op, want, c.f.Spell(found), found.Op)
	}
}

func (c *funcChecker) landing(v *ssa.Value) {
	t := v.Type
	if v.Op == ssa.OpResume {
		t = v.Operand(0).Type
	} else if !v.Cleanup && v.NumOperands() == 0 {
		c.failf("a landingpad needs a cleanup, a catch or a filter")
	}
	if c.landingType == nil {
		c.landingType = t
	}
	if !t.Matches(c.landingType) {
		c.failf("a function's exceptions have one type: expected %s, found %s", c.landingType, t)
	}
	for i := 0; v.Op == ssa.OpLandingPad && i < v.NumOperands(); i++ {
		if clause := v.Operand(i); clause.Const == nil || clause.Type.Kind != ssa.PointerType && clause.Type.Kind != ssa.ArrayType {
			c.failf("a clause of a landingpad is a constant pointer or array, not %s %s", clause.Type, c.f.Spell(clause))
		}
	}
}
