package graft

import (
	"regexp"
	"strings"
	"sync"
)

// entity is the text of something at the top level of a module. Only a function has a body.
type entity struct{ header, body string }

// outline holds the entities of a text by their names, such as @f, !7, #0 or $c.
type outline map[string]entity

// firstName finds the name that a line defines. The first alternative skips a quoted type, which may hold an @.
var firstName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%"[^"]*"|[@$]"[^"]*"|%[-\w$.]+|[@$!#][-\w$.\\]+`)
})

// outlineOf cuts up a text that is laid out as llir prints it: an entity on each line, and a body
// up to a line that is a closing brace.
func outlineOf(text string) outline {
	entities := outline{}
	for text != "" {
		var e entity
		e.header, text, _ = strings.Cut(text, "\n")
		if strings.HasPrefix(e.header, "define ") {
			e.body, text, _ = strings.Cut(text, "\n}\n")
		}
		entities[definedName(e.header)] = e
	}
	return entities
}

func definedName(line string) string {
	isFunc := strings.HasPrefix(line, "define ") || strings.HasPrefix(line, "declare ")
	for {
		at := firstName().FindStringIndex(line)
		if at == nil {
			return ""
		}
		if !isFunc || line[at[0]] == '@' {
			return line[at[0]:at[1]]
		}
		line = line[at[1]:]
	}
}
