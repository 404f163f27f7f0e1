package irgen

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// module prints functions, and what they refer to.
type module struct {
	Options
	text, debugInfo strings.Builder
	// intrinsics is the set of declarations that the functions need.
	intrinsics map[string]bool
	// nodes counts the debug metadata, which is numbered after the fixed nodes.
	nodes int
}

// metadata is what loads and stores may name.
const metadata = `
!0 = !{}
!1 = !{!"irgen"}
!2 = !{!"char", !1, i64 0}
!3 = !{!"int", !2, i64 0}
!4 = !{!"long", !2, i64 0}
!5 = !{!"pair", !3, i64 0, !3, i64 4}
!6 = !{!2, !2, i64 0}
!7 = !{!3, !3, i64 0}
!8 = !{!4, !4, i64 0}
!9 = !{!5, !3, i64 0}
!10 = !{!5, !3, i64 4}
!11 = distinct !{!11}
!12 = distinct !{!12, !11}
!13 = distinct !{!13, !11}
!14 = !{!12}
!15 = !{!13}
!16 = !{i64 4}
!17 = !{i64 32}
!18 = !{i8 0, i8 4}
!19 = !{i8 0, i8 16}
!20 = !{i32 0, i32 4}
!21 = !{i32 0, i32 16}
`

// Attachments made of that metadata.
const (
	anyType      = ", !tbaa !6"
	intTag       = ", !tbaa !7"
	longTag      = ", !tbaa !8"
	firstField   = ", !tbaa !9"
	secondField  = ", !tbaa !10"
	firstScope   = ", !alias.scope !14, !noalias !15"
	secondScope  = ", !alias.scope !15, !noalias !14"
	defined      = ", !noundef !0"
	invariant    = ", !invariant.load !0"
	notNull      = ", !nonnull !0"
	alignedTo4   = ", !align !16"
	hasWindow    = ", !dereferenceable !17"
	byteBelow4   = ", !range !18"
	byteBelow16  = ", !range !19"
	int32Below4  = ", !range !20"
	int32Below16 = ", !range !21"
)

const (
	compileUnit = `
!llvm.dbg.cu = !{!30}
!llvm.module.flags = !{!32}
!30 = distinct !DICompileUnit(language: DW_LANG_C11, file: !31, isOptimized: true, emissionKind: FullDebug)
!31 = !DIFile(filename: "irgen.c", directory: "/")
!32 = !{i32 2, !"Debug Info Version", i32 3}
!33 = !DISubroutineType(types: !0)
!34 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_unsigned_char)
`
	firstDebugNode = 35
)

const libraryDeclarations = `declare noalias ptr @calloc(i64, i64) nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc"
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_begin_catch(ptr) nounwind
declare void @__cxa_end_catch()
`

func newModule(opts Options) *module {
	m := &module{Options: opts, intrinsics: map[string]bool{}}
	if !opts.NoLayout {
		m.text.WriteString(layout)
	}
	m.text.WriteString(triple)
	return m
}

func (m *module) finish() string {
	m.text.WriteString("\n" + runtimeDeclarations + libraryDeclarations)
	m.text.WriteString(strings.Join(slices.Sorted(maps.Keys(m.intrinsics)), "") + metadata)
	if m.Debug {
		m.text.WriteString(compileUnit + m.debugInfo.String())
	}
	return m.text.String()
}

// node adds debug metadata, and returns its name.
func (m *module) node(text string) string {
	name := fmt.Sprint("!", firstDebugNode+m.nodes)
	m.nodes++
	fmt.Fprintf(&m.debugInfo, "%s = %s\n", name, text)
	return name
}

func (m *module) add(f function) {
	for _, declaration := range f.intrinsics {
		m.intrinsics[declaration] = true
	}
	var text strings.Builder
	var scope string
	text.WriteString(f.header)
	if m.Debug {
		scope = m.node(fmt.Sprintf("distinct !DISubprogram(name: %q, file: !31, type: !33, spFlags: DISPFlagDefinition, unit: !30)", f.name))
		text.WriteString(" !dbg " + scope)
	}
	text.WriteString(" {\n")
	var definitions []string
	for i, b := range f.blocks {
		definitions = append(definitions, b.name)
		text.WriteString(b.name + ":\n")
		code := b.instructions()
		if i == 0 {
			code = slices.Concat(f.allocas, code)
		}
		for j, inst := range code {
			text.WriteString("  ")
			if inst.result.name != "" {
				definitions = append(definitions, inst.result.name)
				text.WriteString(inst.result.name + " = ")
			}
			text.WriteString(inst.text)
			if m.Debug {
				// No record may stand among the phis, or after the terminator.
				text.WriteString(m.describe(inst, scope, j >= len(b.phis) && j < len(code)-1))
			}
			text.WriteString("\n")
		}
	}
	body := text.String()
	if f.numbered {
		body = renumber(body, definitions)
	}
	m.text.WriteString(f.globals + strings.ReplaceAll(body, "\n%", "\n") + "}\n\n") // a label has no sigil
}

// describe returns the debug info that follows an instruction.
func (m *module) describe(inst instruction, scope string, record bool) string {
	location := m.node(fmt.Sprintf("!DILocation(line: %d, scope: %s)", m.nodes+1, scope))
	if !record || inst.result.name == "" {
		return ", !dbg " + location
	}
	variable := m.node(fmt.Sprintf(`!DILocalVariable(name: "v%d", scope: %s, type: !34)`, m.nodes, scope))
	kind := "value"
	if strings.HasPrefix(inst.text, "alloca") {
		kind = "declare"
	}
	return fmt.Sprintf(", !dbg %s\n    #dbg_%s(%s, %s, !DIExpression(), %[1]s)", location, kind, inst.result, variable)
}

// instructions returns the phis, now that all edges are known, and then the body.
func (b *block) instructions() []instruction {
	var phis []instruction
	for _, p := range b.phis {
		inputs := make([]string, len(b.preds))
		for i, pred := range b.preds {
			inputs[i] = fmt.Sprintf("[ %s, %s ]", pred.variables[p.variable].name, pred.from.name)
		}
		phis = append(phis, instruction{p.result, fmt.Sprintf("phi %s %s", p.result.typ, strings.Join(inputs, ", "))})
	}
	return append(phis, b.body...)
}

var localName = regexp.MustCompile(`%[vb]\d+`)

func renumber(body string, definitions []string) string {
	numbers := make(map[string]string, len(definitions))
	for i, name := range definitions {
		numbers[name] = fmt.Sprint("%", i)
	}
	return localName.ReplaceAllStringFunc(body, func(name string) string { return numbers[name] })
}
