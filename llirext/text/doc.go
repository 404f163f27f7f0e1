// Package text carries LLVM assembly (releases 14 to 23) into package ssa and back.
//
//	text ─ index ─ read ─ (passes) ─ splice ─ assemble ─ text
//
// [Parse] indexes a module: it reads the types, attributes and headers, and finds where the bodies, the
// initializers and the metadata lie. A [Reader] reads one function at a time. [Splice] writes an edited function:
// what no edit touched is copied, with its spelling and comments, and the rest is printed from the IR, as
// [Print] prints all of it. [Module.Assemble] puts such functions into the module's text, and adds or
// deletes what else has changed.
package text
