package main

import (
	"github.com/llopt/llopt/cmd/llopt/internal/complete"
	"github.com/llopt/llopt/cmd/llopt/internal/costcmd"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

// completions answers a completion script. The last of the words is under the cursor.
func completions(words []string) string {
	flags := new(config).flags()
	if len(words) > 1 && words[0] == "cost" {
		flags = costcmd.Flags()
	} else if len(words) > 1 && words[0] == "link" {
		flags = new(config).linkFlags()
	}
	values := map[string][]complete.Choice{}
	for _, shell := range complete.Shells() {
		values["completion"] = append(values["completion"], complete.Choice{Word: shell})
	}
	for _, metric := range x86check.Metrics() {
		values["metric"] = append(values["metric"], complete.Choice{Word: string(metric)})
	}
	for _, pass := range passes.Catalog() {
		values["passes"] = append(values["passes"], complete.Choice{Word: pass.Name, Help: pass.Summary})
		for _, option := range pass.Options {
			values["passes"] = append(values["passes"], complete.Choice{Word: pass.Name + "<" + option + ">", Rare: true})
		}
	}
	commands := []complete.Choice{{Word: "cost", Help: "x86 cost before and after"}, {Word: "link", Help: "join modules into one"}}
	return complete.Grammar{Flags: flags, Values: values, Commands: commands}.Answer(words)
}
