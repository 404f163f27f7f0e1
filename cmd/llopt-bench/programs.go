package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// requirement is a program on PATH, or a file by its full path, and the package that has it.
type requirement struct{ path, debian string }

// program is a driver in testdata/programs.
type program struct {
	driver  string
	heldOut bool
	needs   requirement
}

var programs = []program{
	{"duktape.c", false, requirement{"/usr/share/duktape/duktape.c", "duktape-dev"}},
	{"image.c", false, requirement{"/usr/include/stb/stb_image.h", "libstb-dev"}},
	{"json.cpp", false, requirement{"/usr/include/nlohmann/json.hpp", "nlohmann-json3-dev"}},
	{"words.rs", false, requirement{"rustc", "rustc"}},
	{"bignum.c", true, requirement{"/usr/share/gnulib/lib/mini-gmp.c", "gnulib"}},
	{"toml.cpp", true, requirement{"/usr/include/toml++/toml.h", "libtomlplusplus-dev"}},
	{"lexer.c", true, requirement{"/usr/include/stb/stb_c_lexer.h", "libstb-dev"}},
	{"texture.c", true, requirement{"/usr/include/stb/stb_dxt.h", "libstb-dev"}},
	{"diff.c", true, requirement{"/usr/share/gnulib/lib/diffseq.h", "gnulib"}},
	{"xml.cpp", true, requirement{"/usr/include/rapidxml/rapidxml.hpp", "librapidxml-dev"}},
	{"hash.c", true, requirement{"/usr/include/xxhash.h", "libxxhash-dev"}},
}

const (
	gnuTime       = "/usr/bin/time"
	csmithHeaders = "/usr/include/csmith"
)

var tools = []requirement{
	{"opt-22", "llvm-22"}, {"clang-22", "clang-22"}, {"opt-14", "llvm-14"}, {"clang-14", "clang-14"},
	{"csmith", "csmith"}, {csmithHeaders + "/csmith.h", "libcsmith-dev"}, {gnuTime, "time"}, {"xargs", "findutils"},
	{"valgrind", "valgrind"},
}

func (p program) name() string { return strings.TrimSuffix(p.driver, filepath.Ext(p.driver)) }

func (r requirement) met() bool {
	_, notOnPath := exec.LookPath(r.path)
	_, notAFile := os.Stat(r.path)
	return notOnPath == nil || filepath.IsAbs(r.path) && notAFile == nil
}

// choosePrograms returns those in a list with commas, or all of them for an empty list.
func choosePrograms(list string) ([]program, error) {
	if list == "" {
		return programs, nil
	}
	var names []string
	for _, p := range programs {
		names = append(names, p.name())
	}
	wanted := strings.Split(list, ",")
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("no program is named %q; there are %s", name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(programs), func(p program) bool { return !slices.Contains(wanted, p.name()) }), nil
}

// checkInstalled names every missing package at once.
func checkInstalled(chosen []program) error {
	needs := slices.Clone(tools)
	for _, p := range chosen {
		needs = append(needs, p.needs)
	}
	var paths, packages []string
	for _, need := range needs {
		if !need.met() {
			paths, packages = append(paths, need.path), append(packages, need.debian)
		}
	}
	if len(packages) == 0 {
		return nil
	}
	where := "install"
	if runtime.GOOS != "linux" {
		where = "the benchmark is made of Debian's packages, so run it on Debian, after"
	}
	return fmt.Errorf("missing %s; %s:\n\tapt-get install --no-install-recommends %s",
		strings.Join(paths, ", "), where, strings.Join(withoutRepeats(packages), " "))
}

func withoutRepeats(list []string) (kept []string) {
	for _, item := range list {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
