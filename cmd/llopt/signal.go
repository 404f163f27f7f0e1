package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

// grace is how long interrupted work has to stop the programs that it started. Work that is
// blocked, as on reading a terminal, never ends by itself.
const grace = time.Second

// interruptible runs work with a context that the signals to end cancel, and returns its exit
// status. After a signal the process dies of it, which is what makes a shell's loop stop too.
func interruptible(work func(context.Context) int) int {
	signals := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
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
		cancel()
		select {
		case <-done:
		case <-time.After(grace):
		}
		cli.StopWriting()
		// Only now may a second signal kill: a terminal that closes sends SIGHUP twice.
		signal.Stop(signals)
		raise(sig)
		return cli.ExitFailure
	}
}

// raise returns only where a process cannot signal itself, as on Windows.
func raise(sig os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		return
	}
	if err := self.Signal(sig); err == nil {
		time.Sleep(grace)
	}
}
