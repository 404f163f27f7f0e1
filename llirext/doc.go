// Package llirext is the front door to llopt's IR, and the way to and from llir's.
//
// [Parse] indexes a module of LLVM 14 to 23 without reading any function body, and a [Reader]
// then reads the functions into the IR of package ssa. Package text writes them back, and
// packages cfg, verify and memoryssa analyse them.
package llirext
