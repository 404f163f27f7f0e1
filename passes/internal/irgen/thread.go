package irgen

import "fmt"

// The runtime plays a second thread. A program lends it memory with a release that sets @turn, and has the memory
// back when an acquire finds @turn clear. In between, the thread reads and overwrites the first lentSize bytes.
// Any schedule would give the same result. The one that is played is the worst: the thread runs straight after the release.
const lentSize = 16

// lend hands memory to the second thread, and takes it back. No access to it may cross the release downwards, or the acquire upwards.
func (g *generator) lend() {
	lent := commonPlace(g.pointer())
	g.do(fmt.Sprintf("store %s, ptr @lent, align 8", lent.value))
	part := g.offset(lent, pick(g.shape, 0, 4, 8))
	if g.shape.percent(50) {
		g.storeAt(part, g.leaf())
	}
	useWhatWasRead := g.readForLater(lent)
	g.release()
	g.do("call void @yield(ptr @turn)")
	useWhatWasRead()
	g.acquire()
	if g.shape.percent(60) {
		g.accumulate(g.loadAt(part, g.word))
	}
	if g.shape.percent(40) {
		g.storeAt(part, g.leaf())
	}
}

// readForLater reads from lent memory, and returns a writer of code that uses the result and touches only the stack.
func (g *generator) readForLater(lent place) func() {
	if g.shape.percent(25) {
		v := g.loadAt(lent, g.word)
		return func() { g.accumulate(v) }
	}
	snapshot := g.snapshot(lent, lentSize)
	return func() {
		if g.shape.percent(30) {
			snapshot = g.snapshot(snapshot, lentSize)
		}
		g.readSomeWord(snapshot)
	}
}

func (g *generator) release() {
	ordering := pick(g.noise, "release", "release", "release", "seq_cst")
	switch g.shape.IntN(5) {
	case 0:
		g.do("fence " + ordering)
		g.do("store atomic i32 1, ptr @turn monotonic, align 4")
	case 1:
		g.emit(i32, fmt.Sprintf("atomicrmw %s ptr @turn, i32 1 %s, align 4", pick(g.shape, "add", "or", "xchg"), ordering))
	case 2:
		g.emit(structOf(i32, i1), fmt.Sprintf("cmpxchg ptr @turn, i32 0, i32 1 %s monotonic, align 4", ordering))
	default:
		g.do(fmt.Sprintf("store atomic i32 1, ptr @turn %s, align 4", ordering))
	}
}

// acquire waits until the second thread has finished.
func (g *generator) acquire() {
	ordering := pick(g.shape, "acquire", "acquire", "seq_cst", "monotonic")
	wait, done := g.newBlock(), g.newBlock()
	g.jump(wait)
	g.enterCycle(wait)
	turn := g.emit(i32, fmt.Sprintf("load atomic i32, ptr @turn %s, align 4", ordering))
	g.branch(g.compare("eq", turn, number(i32, 0)), done, wait)
	g.enter(done)
	if ordering == "monotonic" {
		g.do("fence acquire")
	}
}
