package downgrade

import (
	"slices"
	"strconv"
	"strings"

	asmenum "github.com/llir/llvm/asm/enum"

	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/ssa"
)

// debugFields has the kinds of debug info that LLVM 14 and llir know, with their fields. Another field is dropped.
var debugFields = map[string]*words.Set{
	"DIBasicType":   words.Of("tag name size align encoding flags"),
	"DICommonBlock": words.Of("scope declaration name file line"),
	"DICompileUnit": words.Of(`language file producer isOptimized flags runtimeVersion splitDebugFilename emissionKind enums retainedTypes
		globals imports macros dwoId splitDebugInlining debugInfoForProfiling nameTableKind rangesBaseAddress sysroot sdk`),
	"DICompositeType": words.Of(`tag name scope file line baseType size align offset flags elements runtimeLang vtableHolder templateParams
		identifier discriminator dataLocation associated allocated rank annotations`),
	"DIDerivedType":              words.Of("tag name scope file line baseType size align offset flags extraData dwarfAddressSpace annotations"),
	"DIEnumerator":               words.Of("name value isUnsigned"),
	"DIExpression":               words.Of(""), // its operands have no names
	"DIFile":                     words.Of("filename directory checksumkind checksum"),
	"DIGlobalVariable":           words.Of("name scope linkageName file line type isLocal isDefinition templateParams declaration align annotations"),
	"DIGlobalVariableExpression": words.Of("var expr"),
	"DIImportedEntity":           words.Of("tag scope entity file line name elements"),
	"DILabel":                    words.Of("scope name file line"),
	"DILexicalBlock":             words.Of("scope file line column"),
	"DILexicalBlockFile":         words.Of("scope file discriminator"),
	"DILocalVariable":            words.Of("name arg scope file line type flags align annotations"),
	"DILocation":                 words.Of("line column scope inlinedAt isImplicitCode"),
	"DIMacro":                    words.Of("type line name value"),
	"DIMacroFile":                words.Of("type line file nodes"),
	"DIModule":                   words.Of("scope name configMacros includePath apinotes file line isDecl"),
	"DINamespace":                words.Of("scope name exportSymbols"),
	"DIObjCProperty":             words.Of("name file line setter getter attributes type"),
	"DIStringType":               words.Of("tag name stringLength stringLengthExpression stringLocationExpression size align encoding"),
	"DISubprogram": words.Of(`scope name linkageName file line type isLocal isDefinition scopeLine containingType virtuality virtualIndex
		thisAdjustment flags spFlags isOptimized unit templateParams declaration retainedNodes thrownTypes annotations`),
	"DISubrange":               words.Of("count lowerBound upperBound stride"),
	"DISubroutineType":         words.Of("flags cc types"),
	"DITemplateTypeParameter":  words.Of("name type defaulted"),
	"DITemplateValueParameter": words.Of("tag name defaulted type value"),
}

// droppedFields are the other fields that llir's lexer knows.
var droppedFields = words.Of("debugBaseAddress header operands source")

func isDebugField(name string) bool {
	for _, fields := range debugFields {
		if fields.Has(name) {
			return true
		}
	}
	return droppedFields.Has(name)
}

// olderWords has the nearest word of LLVM 14 for a newer one.
var olderWords = map[string]string{
	"DW_LANG_C17": "DW_LANG_C11", "DW_LANG_C23": "DW_LANG_C11", "DW_LANG_Fortran18": "DW_LANG_Fortran08",
	"DW_LANG_C_plus_plus_17": "DW_LANG_C_plus_plus_14", "DW_LANG_C_plus_plus_20": "DW_LANG_C_plus_plus_14",
	"DW_LANG_C_plus_plus_23": "DW_LANG_C_plus_plus_14", "DW_TAG_template_alias": "DW_TAG_typedef", "Apple": "Default",
}

// isKnownWord reports whether llir reads a keyword of debug info. Its tables answer only by a panic.
func isKnownWord(word string) (known bool) {
	defer func() { known = recover() == nil }()
	is := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
	switch {
	case is("DIFlag"):
		asmenum.DIFlagFromString(word)
	case is("DISPFlag"):
		asmenum.DISPFlagFromString(word)
	case is("DW_TAG_"):
		asmenum.DwarfTagFromString(word)
	case is("DW_ATE_"):
		asmenum.DwarfAttEncodingFromString(word)
	case is("DW_LANG_"):
		asmenum.DwarfLangFromString(word)
	case is("DW_CC_"):
		asmenum.DwarfCCFromString(word)
	case is("DW_OP_"):
		asmenum.DwarfOpFromString(word)
	}
	return true
}

func (d *downgrader) debugNode(n *ssa.Node) *ssa.Node {
	fields, result := debugFields[n.Kind], &ssa.Node{Kind: n.Kind, Operands: make([]ssa.NodeOperand, 0, n.Len())}
	if fields == nil || n.Kind == "DICompileUnit" && n.Field("language").Text == "" {
		d.failedDebugInfo = true
	}
	for _, op := range n.Operands {
		if (fields.Has(op.Field) || n.Kind == "DIExpression" && op.Field == "") && d.debugField(n, &op) {
			result.Operands = append(result.Operands, op)
		}
	}
	if n.Kind == "DIGlobalVariable" && n.Field("name").Text == "" { // a string literal
		result.Operands = append(result.Operands, ssa.NodeOperand{Field: "name", Text: `".str"`})
	}
	// llir prints no flags if none is set, and LLVM then takes a distinct subprogram for a definition.
	flags := n.Field("spFlags").Text
	if n.Kind == "DISubprogram" && n.Distinct && (flags == "0" || flags == "" && n.Field("isDefinition").Text == "false") {
		result.Operands = slices.DeleteFunc(result.Operands, func(op ssa.NodeOperand) bool { return op.Field == "spFlags" })
		result.Operands = append(result.Operands, ssa.NodeOperand{Field: "spFlags", Text: "DISPFlagOptimized"})
	}
	return result
}

// debugField rewrites a field of a node, and reports whether it is kept.
func (d *downgrader) debugField(n *ssa.Node, op *ssa.NodeOperand) bool {
	switch {
	case op.Ref != nil && (op.Field == "size" || op.Field == "offset"):
		d.failedDebugInfo = true
	case op.Field == "extraData" && n.Field("tag").Text == "DW_TAG_template_alias":
		return false
	case op.Ref != nil && op.Field == "vtableHolder" && d.decode(op.Ref).Kind == "DIDerivedType": // llir panics on it.
		return false
	case op.Ref != nil && op.Field == "retainedNodes":
		op.Ref = d.retainedNodes(op.Ref)
	case op.Ref != nil:
		op.Ref = d.reference(op.Ref)
		return op.Ref != nil
	case strings.HasPrefix(op.Field, "checksum"):
		return n.Field("checksumkind").Text != "CSK_SHA256"
	case op.Text == "DW_TAG_variable" && n.Kind == "DIDerivedType": // a static member
		op.Text = "DW_TAG_member"
	case olderWords[op.Text] != "":
		op.Text = olderWords[op.Text]
	case strings.HasPrefix(op.Text, "DI"):
		flags := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(op.Text, "|", " ")), func(flag string) bool { return !isKnownWord(flag) })
		op.Text = strings.Join(flags, " | ")
		return len(flags) > 0
	case strings.HasPrefix(op.Text, "DW_") && !isKnownWord(op.Text):
		d.failedDebugInfo = d.failedDebugInfo || op.Field != "cc"
		return false
	case n.Kind == "DIEnumerator" && op.Field == "value":
		_, errSigned := strconv.ParseInt(op.Text, 10, 64)
		_, errUnsigned := strconv.ParseUint(op.Text, 10, 64)
		d.failedDebugInfo = d.failedDebugInfo || errSigned != nil && errUnsigned != nil
	case holdsConstant(op):
		c, err := d.m.ParseConstant(op.Text)
		d.failedDebugInfo = d.failedDebugInfo || err != nil
		op.Const = d.natural(c)
	}
	return true
}

// holdsConstant reports whether a field is a constant with its type, such as i32 7.
func holdsConstant(op *ssa.NodeOperand) bool {
	mayHold := op.Field == "value" || op.Field == "extraData" || op.Field == "rank"
	return mayHold && strings.Contains(op.Text, " ") && !strings.ContainsAny(op.Text[:1], `!"`)
}

// retainedNodes keeps, of what a subprogram retains, the variables and labels.
func (d *downgrader) retainedNodes(ref *ssa.Metadata) *ssa.Metadata {
	list := d.decode(ref)
	kept := slices.DeleteFunc(slices.Clone(list.Operands), func(op ssa.NodeOperand) bool {
		return op.Ref == nil || d.decode(op.Ref).Kind != "DILocalVariable" && d.decode(op.Ref).Kind != "DILabel"
	})
	if len(kept) == list.Len() {
		return d.reference(ref)
	}
	return ssa.NewMetadata(d.node(&ssa.Node{Operands: kept}))
}
