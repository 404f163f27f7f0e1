package x86check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/x86check"
)

// compile has llc write an object directly, with no assembly in between.
func compile(t *testing.T, release string, module x86check.File, flags ...string) string {
	t.Helper()
	if release == "14" {
		flags = append(flags, "-opaque-pointers")
	}
	return llvmtest.Run(t, "llc-"+release, string(module.Text), append(flags, "-filetype=obj", "-function-sections")...)
}

// sectionSizes returns what llvm-size says of an object.
func sectionSizes(t *testing.T, release, object string) map[string]int {
	t.Helper()
	path := filepath.Join(t.TempDir(), "module.o")
	if err := os.WriteFile(path, []byte(object), 0o600); err != nil {
		t.Fatal(err)
	}
	sizes := map[string]int{}
	for line := range strings.Lines(llvmtest.Run(t, "llvm-size-"+release, "", "-A", path)) {
		var name string
		var size int
		if _, err := fmt.Sscan(line, &name, &size); err == nil {
			sizes[name] += size
		}
	}
	return sizes
}

func TestBytesAreThoseOfLLVMSize(t *testing.T) {
	llvmtest.SkipIfShort(t)
	cases := []struct {
		triple string
		opts   x86check.Options
		flags  []string
	}{
		{"x86_64-unknown-linux-gnu", x86check.Options{}, []string{"-O2"}},
		{"x86_64-unknown-linux-gnu", x86check.Options{OptLevel: "0"}, []string{"-O0"}},
		{"x86_64-unknown-linux-gnu", x86check.Options{PIC: true, CPU: "skylake"}, []string{"-relocation-model=pic"}},
		{"i686-unknown-linux-gnu", x86check.Options{}, nil},
	}
	eachRelease(t, func(t *testing.T, release, bin string) {
		for _, c := range cases {
			module := withTriple(read(t, "shapes.ll"), c.triple)
			c.opts.LLVMBin = bin
			report := compare(t, module, module, c.opts)
			sizes := sectionSizes(t, release, compile(t, release, module, append(c.flags, "-mcpu="+report.CPU)...))
			if len(report.Functions) != 6 || sizes[".rodata.table"] == 0 {
				t.Fatalf("%s %v: %d functions, and sections %v", c.triple, c.flags, len(report.Functions), sizes)
			}
			total := 0
			for _, fn := range report.Functions {
				want := sizes[".text."+fn.Name] + sizes[".rodata."+fn.Name]
				total += want
				if fn.Before.Bytes != want {
					t.Errorf("%s %v: @%s has %d bytes, but llvm-size says %d", c.triple, c.flags, fn.Name, fn.Before.Bytes, want)
				}
			}
			if report.Total.After.Bytes != total {
				t.Errorf("%s %v: the total is %d, want %d", c.triple, c.flags, report.Total.After.Bytes, total)
			}
		}
	})
}

func TestOtherObjectFormats(t *testing.T) {
	llvmtest.SkipIfShort(t)
	eachRelease(t, func(t *testing.T, release, bin string) {
		for _, triple := range []string{"x86_64-apple-macosx11", "x86_64-pc-windows-msvc", "i686-pc-windows-msvc"} {
			module := withTriple(read(t, "switch-split.ll"), triple)
			report := compare(t, module, module, x86check.Options{LLVMBin: bin})
			sizes := sectionSizes(t, release, compile(t, release, module))
			if got, want := report.Total.Before.Bytes, sizes[".text"]+sizes["__text"]; got != want {
				t.Errorf("%s: %d bytes, want %d", triple, got, want)
			}
		}
	})
}

// Mach-O keeps a jump table among the code, behind padding that does not count.
func TestMachOJumpTable(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := withTriple(read(t, "switch.ll"), "x86_64-apple-macosx11")
	report := compare(t, module, module, x86check.Options{LLVMBin: binOf(t, "22")})
	section := sectionSizes(t, "22", compile(t, "22", module))["__text"]
	if padding := section - report.Total.Before.Bytes; padding < 0 || padding > 3 {
		t.Errorf("%d bytes, in a section of %d", report.Total.Before.Bytes, section)
	}
}
