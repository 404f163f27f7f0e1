package passes

import (
	"io"
	"time"

	"github.com/llopt/llopt/llirext/token"
	"github.com/llopt/llopt/passes/internal/driver"
)

// Options says what [Optimize] does to a module. The zero value runs the default pipeline.
type Options struct {
	// Name labels the input in errors, warnings and remarks.
	Name string
	// Pipeline is the passes to run, from [ParsePipeline]. Nil means the default pipeline.
	Pipeline *Pipeline
	// Pool limits how many functions are processed at once, across all the calls that
	// share it. Nil means one worker per CPU for this call alone.
	Pool *Pool
	// Only, when set, chooses the functions to process by their unescaped name, without the @.
	// The others are copied. It is called from one goroutine.
	Only func(function string) bool
	// WholeProgram says that no other module uses the definitions of this one, which then become local. These stay as they are:
	// main, what Export chooses, and what only assembly, a section, the back end or the C library can reach.
	WholeProgram bool
	// Export, when set, chooses by their unescaped name the definitions that stay visible under WholeProgram or the pass
	// internalize. It is called from one goroutine.
	Export func(name string) bool
	// Triple, when set, replaces the module's target triple. A module without a data layout gets the triple's, if llopt knows it.
	Triple string
	// CPU and Features, when set, become the "target-cpu" and the "target-features" of each function definition that has
	// none. Features is a list such as "+avx2,-fma", in which a name without a sign is turned on.
	CPU, Features string
	// IgnoreOptnone optimizes functions marked optnone too, and takes that word and noinline off them.
	IgnoreOptnone bool
	// Downgrade has the result written as llir reads it: for LLVM 14, with typed pointers.
	// What cannot be said so is an error.
	Downgrade bool
	// AllowIncomplete accepts a fragment of a module. The result declares the globals that it
	// does not, and leaves out the metadata that it does not define.
	AllowIncomplete bool
	// Explain fills [Result.Remarks].
	Explain bool
	// VerifyEach checks the IR and its MemorySSA after every pass, and each value numbering
	// for being a fixed point. It is for finding faults in llopt, and slow.
	VerifyEach bool

	// fromLLIR is set if the text was printed from a module of llir's.
	fromLLIR bool
	// origins says where the lines of the text came from, if it was linked.
	origins []token.Origin
}

// Result is what [Optimize] made of a module.
type Result struct {
	// Changed reports whether the optimized text differs from the input.
	Changed bool
	// Printed is the output of the pipeline's print<...> passes, in the input's order.
	Printed []byte
	// Warnings names each function that was copied because llopt could not read it, and has those of the pass verify.
	// Under a level such as default<O2> it also says if coroutines are left to be lowered.
	Warnings []Remark
	// Remarks has, under [Options.Explain], a line per change and per load that stayed.
	Remarks []Remark
	// Stats has a row for each distinct pass of the pipeline that rewrites functions.
	Stats []Stats
	// Functions counts the function definitions chosen, and Optnone those of them that
	// were skipped for being optnone.
	Functions, Optnone int

	// pieces is the optimized text. Unchanged stretches share the input's memory.
	pieces []string
}

// Text returns the optimized module.
func (r *Result) Text() []byte {
	size := 0
	for _, piece := range r.pieces {
		size += len(piece)
	}
	text := make([]byte, 0, size)
	for _, piece := range r.pieces {
		text = append(text, piece...)
	}
	return text
}

// WriteTo writes the optimized module without gathering it in memory first. It makes
// many small writes, so give it a buffered writer.
func (r *Result) WriteTo(w io.Writer) (int64, error) {
	var total int64
	for _, piece := range r.pieces {
		n, err := io.WriteString(w, piece)
		total += int64(n)
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// Remark is a message about one line of the input.
type Remark struct {
	Line     int    `json:"line"`
	Function string `json:"function"`
	Message  string `json:"message"`
	// File is the input that has the line, if several were linked. Otherwise it is empty.
	File string `json:"file,omitempty"`
}

// Stats counts what one pass did to a module.
type Stats struct {
	Pass string `json:"pass"`
	// Removed and Inserted count instructions, phis and branches included.
	Removed  int `json:"removed"`
	Inserted int `json:"inserted"`
	// LoadsRemoved is the part of Removed that is loads.
	LoadsRemoved int `json:"loadsRemoved"`
	// Hoisted counts instructions moved to a common dominator, and Split the parents
	// made for subsets of a switch's cases.
	Hoisted int `json:"hoisted"`
	Split   int `json:"split"`
	// Time is summed over the workers.
	Time time.Duration `json:"nanoseconds"`
}

// Add adds the counts and the time of t to s, as for the total of several modules.
func (s *Stats) Add(t Stats) { (*driver.Stats)(s).Add(driver.Stats(t)) }
