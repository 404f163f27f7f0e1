// Package llirext carries LLVM assembly (releases 14 to 23) into llir's AST and back.
//
// [Parse] indexes a module's top-level entities without reading any function body.
// A [Reader] then reads one function at a time. llir's grammar ends at LLVM 14 and its
// parser is slow, so each instruction is lowered to a shape that llir knows, llir parses
// every distinct shape once, and each instruction is a clone of that template with its
// operands bound. What llir cannot hold (flags, attributes, attachments, use lists,
// predecessors, source spans) is in the side records [Value] and [Block]. Every edit goes
// through [Func], which writes it into llir's nodes and keeps the records true.
//
// The output is the input's text with the edits applied ([Func.Splice], [Module.Assemble]),
// so nothing that llopt does not understand can be lost on the way.
//
// One table, in ops.go, says how each instruction is written and what it may do.
package llirext
