// Package rooms_test holds the packages to the order of docs/architecture.md.
package rooms_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/llopt/llopt/"
	root   = "../.."
)

// room is the packages whose paths match a pattern.
type room struct {
	pattern string
	// apart forbids its packages to import each other.
	apart bool
}

// rooms is every package, from the top. None imports from a room above its own.
var rooms = []room{
	{pattern: `cmd/.+`},
	{pattern: `x86check(/.+)?`},
	{pattern: `passes`},
	{pattern: `passes/internal/driver`},
	{pattern: `passes/(gvn|hoist)`, apart: true},
	{pattern: `passes/internal/(scalar|memory|loop|vector|ipo)/.+`, apart: true},
	{pattern: `passes/coerce|passes/internal/rewrite/.+`},
	{pattern: `passes/edit`},
	{pattern: `passes/internal/analysis/.+`},
	{pattern: `memoryssa(/.+)?`},
	{pattern: `llirext(/.+)?|internal/.+|passes/internal/(irgen|interpret)`},
}

// public is the packages that another module can import, in order.
var public = []string{
	"llirext", "llirext/cfg", "llirext/link", "llirext/ssa", "llirext/text", "llirext/token", "llirext/verify",
	"memoryssa", "memoryssa/alias", "memoryssa/query",
	"passes", "passes/coerce", "passes/edit", "passes/gvn", "passes/hoist",
	"x86check",
}

// pkg is a package of the module, without its tests.
type pkg struct {
	isCommand bool
	// imports has those of the module's own packages.
	imports map[string]bool
}

// readPackages returns the packages by their paths in the module. It reads the files of every platform.
func readPackages(t *testing.T) map[string]pkg {
	t.Helper()
	packages := map[string]pkg{}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != root && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		dir := path.Dir(strings.TrimPrefix(filepath.ToSlash(name), root+"/"))
		if _, known := packages[dir]; !known {
			packages[dir] = pkg{isCommand: file.Name.Name == "main", imports: map[string]bool{}}
		}
		for _, spec := range file.Imports {
			if imported, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); own {
				packages[dir].imports[imported] = true
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

func TestImportsLeadDownwards(t *testing.T) {
	packages := readPackages(t)
	roomOf := map[string]int{}
	for name := range packages {
		roomOf[name] = slices.IndexFunc(rooms, func(r room) bool { return regexp.MustCompile("^(" + r.pattern + ")$").MatchString(name) })
		if roomOf[name] < 0 {
			t.Fatalf("%s is in no room", name)
		}
	}
	for from, p := range packages {
		for to := range p.imports {
			switch {
			case roomOf[to] < roomOf[from]:
				t.Errorf("%s imports %s, from a room above it", from, to)
			case roomOf[to] == roomOf[from] && rooms[roomOf[from]].apart:
				t.Errorf("%s imports %s, but no pass of that room may import another", from, to)
			}
		}
	}
}

func TestOnlyTheListedPackagesArePublic(t *testing.T) {
	packages := readPackages(t)
	maps.DeleteFunc(packages, func(name string, p pkg) bool {
		return p.isCommand || slices.Contains(strings.Split(name, "/"), "internal")
	})
	if got := slices.Sorted(maps.Keys(packages)); !slices.Equal(got, public) {
		t.Errorf("the public packages are\n%v, want\n%v", got, public)
	}
}
