// Package tools owns the built-in tools: those for the workspace's files, for tables and deliverables, for skills, and
// those with which an agent organises its work. The loop names none of them.
package tools

import (
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Reading lists the tools that only look at files.
var Reading = []*tool.Tool{ls, glob, grep, searchFiles, readFile, viewImage}

// Review has its workers read and search, and do nothing else.
var Review = review.NewTool(searchFiles, grep, readFile)

// Writing lists the tools that change them.
var Writing = []*tool.Tool{writeFile, editFile, deleteFile, copyFile}

// Tables lists those that read files as tables.
var Tables = []*tool.Tool{readTable, queryTables}

// Delivering lists those that make a file from data.
var Delivering = []*tool.Tool{writeTable, writeChart}

// noteRoom is the part of a result's budget that is kept for the note at its end.
const noteRoom = 250

// listing gathers as many lines as fit a budget, and counts the rest.
type listing struct {
	text         strings.Builder
	budget       int
	shown, total int
}

func (l *listing) full() bool { return l.shown < l.total }

func (l *listing) add(line string) {
	if !l.full() && l.text.Len()+len(line) < l.budget-noteRoom {
		l.text.WriteString(line)
		l.text.WriteByte('\n')
		l.shown++
	}
	l.total++
}

// finish words the listing. things names what its lines are, and cure says how to see those left out.
func (l *listing) finish(things, cure string) string {
	if l.full() {
		return fmt.Sprintf("%s[Showing %d of %d %s. %s]", &l.text, l.shown, l.total, things, cure)
	}
	return strings.TrimSuffix(l.text.String(), "\n")
}

func notText(file event.File) string {
	description := workspace.Describe(file) + " is a binary file and cannot be read as text."
	if file.Kind == "application/octet-stream" {
		description += " If it is known to be text, such as UTF-16 without a byte order mark, give read_file its encoding."
	}
	return description
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
