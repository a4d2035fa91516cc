package docx

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// levels is how many Word's lists have.
const levels = 9

// counters belong to an abstract list: all the lists made from one count on together.
type counters struct {
	value [levels]int
	begun [levels]bool
}

type list struct {
	counters *counters
	levels   [levels]*office.Node
	start    [levels]int
	restart  [levels]bool // the list's first paragraph at this level starts again
}

type numbering struct{ lists map[string]*list }

func readNumbering(root *office.Node, styles *styles) *numbering {
	abstracts := root.Index("w:abstractNum", "abstractNumId")
	byNum, byStyle := map[string]*office.Node{}, map[string]*office.Node{}
	for n := range root.All("w:abstractNum") {
		byStyle[n.Val("w:styleLink")] = n
	}
	for n := range root.All("w:num") {
		byNum[n.Attr("numId")] = abstracts[n.Val("w:abstractNumId")]
	}
	all, shared := &numbering{lists: map[string]*list{}}, map[*office.Node]*counters{}
	for n := range root.All("w:num") {
		abstract := byNum[n.Attr("numId")]
		if link := abstract.Val("w:numStyleLink"); link != "" { // its levels are those of a list style
			abstract = cmp.Or(byStyle[link], byNum[styles.byID[link].Val("w:pPr", "w:numPr", "w:numId")])
		}
		if shared[abstract] == nil {
			shared[abstract] = &counters{}
		}
		l := &list{counters: shared[abstract]}
		for level := range abstract.All("w:lvl") {
			l.define(level, level, nil)
		}
		for override := range n.All("w:lvlOverride") {
			l.define(override, override.Child("w:lvl"), override.Child("w:startOverride"))
		}
		all.lists[n.Attr("numId")] = l
	}
	delete(all.lists, "0") // which means no list
	return all
}

func (l *list) define(at, level, restart *office.Node) {
	i := office.Int(at.Attr("ilvl"), 0)
	if i < 0 || i >= levels {
		return
	}
	if level != nil {
		l.levels[i], l.start[i] = level, office.Int(level.Val("w:start"), l.start[i])
	}
	if restart != nil {
		l.restart[i], l.start[i] = true, office.Int(restart.Attr("val"), 0)
	}
}

// next gives the label of a paragraph, "-" for any bullet, and its level. Unless it counts, the next paragraph
// gets the same number.
func (n *numbering) next(s style, counts bool) (label string, level int, listed bool) {
	l := n.lists[s.list]
	if l == nil {
		return "", 0, false
	}
	level = s.level
	for _, id := range s.listedBy {
		for i, definition := range l.levels {
			if id != "" && definition.Val("w:pStyle") == id {
				level = i
			}
		}
	}
	if l.levels[level] == nil {
		return "", 0, false
	}
	if !counts {
		trial, c := *l, *l.counters
		l, trial.counters = &trial, &c
	}
	l.count(level)
	return l.label(level), level, true
}

func (l *list) count(level int) {
	c := l.counters
	for i := range level + 1 {
		switch {
		case !c.begun[i] || l.restart[i] && i == level: // a level that was skipped counts as begun
			c.value[i], c.begun[i], l.restart[i] = l.start[i], true, false
		case i == level:
			c.value[i]++
		}
	}
	for i := level + 1; i < levels; i++ {
		// lvlRestart is the deepest level, from 1, after which this one starts again; 0 is never.
		if level < office.Int(l.levels[i].Val("w:lvlRestart"), i) {
			c.begun[i] = false
		}
	}
}

func (l *list) label(level int) string {
	definition := l.levels[level]
	if definition.Val("w:numFmt") == "bullet" {
		return "-"
	}
	var label strings.Builder
	pattern := definition.Val("w:lvlText")
	for at := 0; at < len(pattern); at++ {
		if pattern[at] != '%' || at+1 == len(pattern) || pattern[at+1] < '1' || pattern[at+1] > '9' {
			label.WriteByte(pattern[at])
			continue
		}
		at++
		i := int(pattern[at] - '1')
		value, format := l.counters.value[i], l.levels[i].Child("w:numFmt")
		switch name := format.Attr("val"); {
		case i > level || name == "none" || name == "bullet":
		case name == "custom" && strings.HasPrefix(format.Attr("format"), "00"): // "001, 002, 003, ..."
			first, _, _ := strings.Cut(format.Attr("format"), ",")
			fmt.Fprintf(&label, "%0*d", min(len(first), 9), value)
		case definition.Child("w:isLgl").On() && name != "decimalZero":
			label.WriteString(office.Number(value, "decimal"))
		default:
			label.WriteString(office.Number(value, name))
		}
	}
	return label.String()
}
