package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

// grace is how long interrupted work has to remove its temporary files. Work that is blocked,
// as on reading a terminal, never ends by itself.
const grace = time.Second

// interruptible runs work with a context that SIGINT and SIGTERM cancel, and returns its exit
// status. After a signal the process dies of it, which is what makes a shell's loop stop too.
func interruptible(work func(context.Context) int) int {
	signals := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan int, 1)
	go func() { done <- work(ctx) }()

	select {
	case status := <-done:
		return status
	case sig := <-signals:
		signal.Stop(signals)
		cancel()
		select {
		case <-done:
		case <-time.After(grace):
		}
		// Windows cannot send these signals, and exits with the status.
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(sig) == nil {
			time.Sleep(grace)
		}
		return cli.ExitFailure
	}
}
