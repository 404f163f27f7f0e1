package complete

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed llopt.bash llopt.fish llopt.zsh
var scripts embed.FS

// Shells returns the shells that have a script.
func Shells() []string { return []string{"bash", "fish", "zsh"} }

// Script returns the text that sets up completion in a shell.
func Script(shell string) (string, error) {
	text, err := scripts.ReadFile("llopt." + shell)
	if err != nil {
		return "", fmt.Errorf("valid shells: %s", strings.Join(Shells(), ", "))
	}
	return string(text), nil
}
