package passes

import "github.com/llopt/llopt/passes/internal/driver"

// Pool limits how much is optimized at once. Calls of [Optimize] that share one take turns
// function by function, so one huge module among small ones still uses every worker.
type Pool struct{ workers *driver.Pool }

// NewPool returns a pool of some workers, or of one for each CPU if that is less than 1.
func NewPool(workers int) *Pool { return &Pool{driver.NewPool(workers)} }
