package markdown

import (
	"regexp"
	"strings"
)

var (
	inline    = regexp.MustCompile("[\\\\`*_\\[\\]<>#|&~$]")
	listStart = regexp.MustCompile(`^(\d*)([-+.)])`)
	backticks = regexp.MustCompile("`+")
	fenceLine = regexp.MustCompile("(?m)^( {0,3})(```+|~~~+)([^`\n]*)$")
)

// escape makes one line of Markdown that reads as text.
func escape(text string) string {
	text = inline.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
	return listStart.ReplaceAllString(text, `$1\$2`)
}

// literal makes a block that reads as text. Only a fence keeps several lines as they are.
func literal(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return escape(text)
	}
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + "text\n" + text + "\n" + fence
}

// closeFence keeps a reply that was cut off within code from swallowing the rest of the document.
func closeFence(markdown string) string {
	indent, open := "", ""
	for _, line := range fenceLine.FindAllStringSubmatch(markdown, -1) {
		if open == "" {
			indent, open = line[1], line[2]
		} else if strings.HasPrefix(line[2], open) && strings.TrimSpace(line[3]) == "" {
			open = ""
		}
	}
	if open == "" {
		return markdown
	}
	return markdown + "\n" + indent + open
}
