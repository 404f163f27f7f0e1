package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/passes"
)

const helpFormat = `llopt optimizes LLVM assembly.

Usage:
  llopt [flags] [in.ll] [-o out.ll]     one module; standard input and output when not named
  llopt [flags] --out-dir DIR PATH...   files and folders, into DIR
  llopt [flags] --in-place PATH...      files and folders, replacing those that change
  llopt --whole-program [flags] PATH... files and folders, linked and optimized as one program
  llopt link PATH... [-o out.ll]        files and folders, only linked; see llopt link --help
  llopt cost in.ll [after.ll]           x86 cost before and after; see llopt cost --help

Flags, in any order, with one dash or two:
%s
Passes, as in -passes='mem2reg,gvn<no-pre;no-coerce>', nested as for opt, or as flags such as -mem2reg:
%s
Other names of opt's:
%s
Reports go to standard output, or to standard error when the module goes there.
Exit status: 0 done; 1 an input or a tool failed, or --check found a change; 2 wrong usage.
`

func helpText() string {
	var rows, aliases [][]string
	for _, pass := range passes.Catalog() {
		if pass.IsAlias {
			aliases = append(aliases, []string{"  " + pass.Name, pass.Summary})
			continue
		}
		rows = append(rows, []string{"  " + pass.Name, pass.Summary})
		if len(pass.Options) > 0 {
			rows = append(rows, []string{"", "options: " + strings.Join(pass.Options, ", ")})
		}
	}
	return fmt.Sprintf(helpFormat, cli.FlagTable(new(config).flags()), cli.Table(rows), cli.Table(aliases))
}

// versionText gives the version that the go command took from the module or its repository.
func versionText() string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return fmt.Sprintf("llopt %s %s %s/%s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
