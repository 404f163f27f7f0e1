//go:build unix

package main

import (
	"os"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

// The build files of the manual make a program, make it again after an edit, and fail if llopt does.
func TestBuildFiles(t *testing.T) {
	llvmtest.SkipIfShort(t)
	clang, llc := llvmtest.Tool(t, "clang-22"), llvmtest.Tool(t, "llc-22")
	for tool, script := range map[string]string{
		"make":  "make program SOURCES='main.c answer.c' CLANG=" + clang + " LLC=" + llc,
		"cmake": "cmake -DSOURCES='main.c;answer.c' -DCMAKE_C_COMPILER=" + clang + " -DLLC=" + llc + " . && cmake --build .",
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			llvmtest.Tool(t, tool)
			f := newFolder(t, files{"main.c": "int answer(void);\nint main(void) { return answer(); }\n"})
			manual, err := os.ReadFile("../../docs/linking.md")
			f.must(err)
			for _, block := range fencedBlock.FindAllStringSubmatch(string(manual), -1) {
				f.write(files{block[2]: block[3]})
			}
			build := func(answer string) outcome {
				f.write(files{"answer.c": answer})
				return f.run(f.command("sh", "-c", script))
			}
			build("int answer(void) { return 41; }").exits(0)
			f.run(f.command("./program")).exits(41)
			build("int answer(void) { return 42; }").exits(0)
			f.run(f.command("./program")).exits(42)
			build("int main(void) { return 0; }").exits(2).complains("@main is defined here")
			f.run(f.command("./program")).exits(42)
		})
	}
}
