package cli

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// Parse sets flags from args and returns the other arguments. As with opt, flags and files
// come in any order and a flag takes one dash or two. Everything after "--" is a file.
//
// Parse prints nothing. It returns [flag.ErrHelp] for -h and --help; any other error is wrong
// usage, and lists the valid names if a flag is unknown.
func Parse(flags *flag.FlagSet, args []string) (files []string, err error) {
	flags.Init(flags.Name(), flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}

	args, tail := CutAtDashes(args)
	args = slices.Clone(args)
	for i, arg := range args {
		// -j8, as make and ninja take it.
		if count, ok := strings.CutPrefix(arg, "-j"); ok && count != "" && strings.Trim(count, "0123456789") == "" {
			args[i] = "-j=" + count
		}
	}
	for {
		if err := flags.Parse(args); err != nil {
			if name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); ok {
				return nil, fmt.Errorf("unknown flag %s\nvalid flags: %s", Spell(name), strings.Join(FlagNames(flags), " "))
			}
			return nil, err
		}
		if flags.NArg() == 0 {
			return append(files, tail...), nil
		}
		files, args = append(files, flags.Arg(0)), flags.Args()[1:]
	}
}

// CutAtDashes returns the arguments before the first "--", and those after it.
func CutAtDashes(args []string) (before, after []string) {
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end], args[end+1:]
	}
	return args, nil
}

// NonEmpty returns a flag's setter that refuses an empty value, which is usually an unset shell
// variable. The error calls the value what.
func NonEmpty(field *string, what string) func(string) error {
	return func(value string) error {
		*field = value
		if value == "" {
			return fmt.Errorf("%s is empty", what)
		}
		return nil
	}
}

// Spell returns a flag as the manual writes it: -o, -O2, --out-dir.
func Spell(name string) string {
	if len(name) == 1 || strings.HasPrefix(name, "O") {
		return "-" + name
	}
	return "--" + name
}

// FlagNames returns every flag that has a usage, spelled with its dashes, in order.
func FlagNames(flags *flag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(f *flag.Flag) {
		if f.Usage != "" {
			names = append(names, Spell(f.Name))
		}
	})
	return names
}

// FlagTable returns the flags' part of a help text: a line per flag. A `quoted` word in a
// flag's usage names its value.
func FlagTable(flags *flag.FlagSet) string {
	var rows [][]string
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		rows = append(rows, []string{"  " + strings.TrimSpace(Spell(f.Name)+" "+value), usage})
	})
	return Table(rows)
}

// Table aligns rows in columns. No cell may hold a tab or a newline: see [Printable].
func Table(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		Printf(table, "%s\n", strings.Join(row, "\t"))
	}
	_ = table.Flush() // A strings.Builder does not fail.
	return text.String()
}
