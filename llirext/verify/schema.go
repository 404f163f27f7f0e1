package verify

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/llopt/llopt/llirext/token"
)

// nodeFields has the fields of each kind of specialized node. A ! marks one that is required, and !! one that may not be null either.
// What a field takes follows from its name in fieldValues, unless a colon gives another of those names.
var nodeFields = map[string]string{
	"DIAssignID":    "",
	"DIBasicType":   "tag name size align encoding num_extra_inhabitants dataSize flags scope file line",
	"DICommonBlock": "scope! declaration name file line",
	"DICompileUnit": `language sourceLanguageName sourceLanguageVersion file!! producer isOptimized flags:name runtimeVersion splitDebugFilename emissionKind
		enums retainedTypes globals imports macros dwoId splitDebugInlining debugInfoForProfiling nameTableKind rangesBaseAddress sysroot sdk`,
	"DICompositeType": `tag! name file line scope baseType size align offset flags elements runtimeLang enumKind vtableHolder templateParams identifier
		discriminator:node dataLocation associated allocated rank annotations num_extra_inhabitants specification bitStride`,
	"DIDerivedType": `tag! name file line scope baseType! size align offset flags extraData dwarfAddressSpace annotations ptrAuthKey
		ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator ptrAuthIsaPointer ptrAuthAuthenticatesNullValues`,
	"DIEnumerator":               "name! value:signed! isUnsigned",
	"DIFile":                     "filename! directory! checksumkind checksum source",
	"DIFixedPointType":           "tag name size align encoding flags kind factor numerator denominator scope file line",
	"DIGenericSubrange":          "count lowerBound upperBound stride",
	"DIGlobalVariable":           "name scope linkageName file line type isLocal isDefinition templateParams declaration align annotations",
	"DIGlobalVariableExpression": "var! expr!",
	"DIImportedEntity":           "tag! scope! entity file line name elements",
	"DILabel":                    "scope:local!! name! file! line! column isArtificial coroSuspendIdx",
	"DILexicalBlock":             "scope:local!! file line column",
	"DILexicalBlockFile":         "scope:local!! file discriminator!",
	"DILocalVariable":            "scope:local!! name arg file line type flags align annotations",
	"DILocation":                 "line column scope:local!! inlinedAt isImplicitCode atomGroup atomRank",
	"DIMacro":                    "type:macro! line name! value:name",
	"DIMacroFile":                "type:macro line file! nodes",
	"DIModule":                   "scope! name! configMacros includePath apinotes file line isDecl",
	"DINamespace":                "scope! name exportSymbols",
	"DIObjCProperty":             "name file line setter getter attributes type",
	"DIStringType":               "tag name stringLength stringLengthExpression stringLocationExpression size align encoding",
	"DISubprogram": `scope name linkageName file line type:signature isLocal isDefinition scopeLine containingType virtuality virtualIndex thisAdjustment flags
		spFlags isOptimized unit templateParams declaration retainedNodes thrownTypes annotations targetFuncName keyInstructions`,
	"DISubrange":               "count lowerBound upperBound stride",
	"DISubrangeType":           "name file line scope baseType size align flags lowerBound upperBound stride bias",
	"DISubroutineType":         "flags cc types!",
	"DITemplateTypeParameter":  "name type! defaulted",
	"DITemplateValueParameter": "tag name type defaulted value:node!",
}

// fieldValue is what a field takes.
type fieldValue struct {
	what string
	// holds checks a value that is not a node.
	holds     func(text string) bool
	takesNode bool
	// kinds, if not empty, are the kinds of node that it takes. {} is a tuple.
	kinds string
}

const typeKinds = "DIBasicType DIDerivedType DICompositeType DISubroutineType DIStringType DISubrangeType DIFixedPointType"

// fieldValues returns what each field takes, by its name.
func fieldValues() map[string]fieldValue {
	byName := map[string]fieldValue{}
	enter := func(value fieldValue, names string) {
		for name := range strings.FieldsSeq(names) {
			byName[name] = value
		}
	}
	node := func(kinds string) fieldValue { return fieldValue{"a node", isOtherMetadata, true, kinds} }
	named := func(prefix string) fieldValue {
		return fieldValue{what: "a number or " + prefix + "...", holds: func(text string) bool { return isUnsigned(text) || isWord(text, prefix) }}
	}
	flags := func(prefix string) fieldValue {
		return fieldValue{what: prefix + "... joined by |", holds: func(text string) bool { return areFlags(text, prefix) }}
	}
	upTo := func(limit uint64) fieldValue {
		return fieldValue{what: "a number up to " + strconv.FormatUint(limit, 10), holds: func(text string) bool { return isUnsigned(text) && number(text) <= limit }}
	}
	enter(fieldValue{what: "a string", holds: isQuoted}, `name linkageName filename directory checksum source producer splitDebugFilename sysroot sdk
		identifier configMacros includePath apinotes setter getter targetFuncName`)
	enter(fieldValue{what: "true or false", holds: func(text string) bool { return text == "true" || text == "false" }}, `isOptimized splitDebugInlining
		debugInfoForProfiling rangesBaseAddress isUnsigned isLocal isDefinition isImplicitCode isDecl exportSymbols defaulted isArtificial keyInstructions
		ptrAuthIsAddressDiscriminated ptrAuthIsaPointer ptrAuthAuthenticatesNullValues`)
	enter(upTo(math.MaxUint16), "column arg ptrAuthKey ptrAuthExtraDiscriminator atomRank")
	enter(upTo(math.MaxUint32), `line scopeLine align runtimeVersion discriminator dwarfAddressSpace virtualIndex attributes num_extra_inhabitants dataSize
		sourceLanguageVersion`)
	enter(upTo(math.MaxUint64), "dwoId atomGroup coroSuspendIdx")
	enter(fieldValue{what: "an integer", holds: isInteger}, "signed thisAdjustment factor numerator denominator")
	enter(fieldValue{what: "an unsigned number or a node", holds: func(text string) bool { return isUnsigned(text) || isOtherMetadata(text) }, takesNode: true}, "size offset")
	enter(fieldValue{what: "an integer or a node", holds: func(text string) bool { return isInteger(text) || isOtherMetadata(text) }, takesNode: true},
		"count lowerBound upperBound stride bias rank")
	for name, prefix := range map[string]string{
		"tag": "DW_TAG_", "encoding": "DW_ATE_", "language": "DW_LANG_", "runtimeLang": "DW_LANG_", "sourceLanguageName": "DW_LNAME_", "cc": "DW_CC_",
		"virtuality": "DW_VIRTUALITY_", "macro": "DW_MACINFO_", "enumKind": "DW_APPLE_ENUM_KIND_", "checksumkind": "CSK_",
		"emissionKind": "", "nameTableKind": "", "kind": "",
	} {
		enter(named(prefix), name)
	}
	enter(flags("DIFlag"), "flags")
	enter(flags("DISPFlag"), "spFlags")
	enter(node(""), `node scope declaration entity extraData dataLocation associated allocated specification bitStride stringLength
		stringLengthExpression stringLocationExpression annotations`)
	enter(node("{}"), "enums retainedTypes globals imports macros elements templateParams retainedNodes thrownTypes types nodes")
	enter(node(typeKinds), "type baseType vtableHolder containingType")
	enter(node("DISubprogram DILexicalBlock DILexicalBlockFile"), "local")
	for name, kind := range map[string]string{
		"file": "DIFile", "unit": "DICompileUnit", "inlinedAt": "DILocation", "signature": "DISubroutineType", "var": "DIGlobalVariable", "expr": "DIExpression",
	} {
		enter(node(kind), name)
	}
	return byName
}

// schema is an entry of nodeFields, ready for use.
type schema struct {
	fields   map[string]*field
	required []string
	notNull  uint64
}

type field struct {
	fieldValue
	bit   uint64
	title string
}

var schemas = sync.OnceValue(func() map[string]*schema {
	byKind, values := map[string]*schema{}, fieldValues()
	for kind, list := range nodeFields {
		s := &schema{fields: map[string]*field{}}
		for i, word := range strings.Fields(list) {
			name, like, found := strings.Cut(strings.TrimRight(word, "!"), ":")
			if !found {
				like = name
			}
			s.fields[name] = &field{values[like], 1 << i, "the " + name + " of a !" + kind}
			if strings.HasSuffix(word, "!") {
				s.required = append(s.required, name)
			}
			if strings.HasSuffix(word, "!!") {
				s.notNull |= 1 << i
			}
		}
		byKind[kind] = s
	}
	return byKind
})

func isUnsigned(text string) bool { return isInteger(text) && text[0] != '-' }

func isQuoted(text string) bool {
	return len(text) >= 2 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2
}

func isWord(text, prefix string) bool {
	return len(text) > len(prefix) && strings.HasPrefix(text, prefix) && !token.IsDigit(text[0]) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r > '~' || !token.IsNameByte(byte(r)) })
}

func areFlags(text, prefix string) bool {
	for flag := range strings.SplitSeq(text, "|") {
		flag = strings.TrimSpace(flag)
		if !isUnsigned(flag) && !isWord(flag, prefix) {
			return false
		}
	}
	return true
}

// isOtherMetadata reports whether a text may be metadata that is no node: null, a string, or a constant with its type.
func isOtherMetadata(text string) bool {
	if quoted, isString := strings.CutPrefix(text, "!"); isString {
		return isQuoted(quoted)
	}
	first, rest, _ := strings.Cut(text, " ")
	return text == "null" || rest != "" && first != "null" && !isInteger(first) && (strings.Contains(rest, `"`) || !strings.Contains(rest, ":"))
}
