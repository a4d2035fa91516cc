package document

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"hash/crc32"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
)

// rtfDictionary is what the window of compressed RTF holds at the start ([MS-OXRTFCP] 2.1.2.1).
const rtfDictionary = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor ` +
	`MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" + `\par \pard\plain\f0\fs20\b\i\u\tab\tx`

// decompressRTF gives what can be read. It is at most nine times as long as its input.
func decompressRTF(stored []byte) (rtf []byte, whole bool) {
	const header, window = 16, 4096
	if len(stored) < header {
		return nil, false
	}
	size, content := int64(little.Uint32(stored))+4, stored[header:]
	if string(stored[8:12]) == "MELA" { // not compressed
		return content, int64(len(content)) >= int64(little.Uint32(stored[4:]))
	}
	content = content[:min(max(size-header, 0), int64(len(content)))]
	whole = ^crc32.Update(^uint32(0), crc32.IEEETable, content) == little.Uint32(stored[12:])
	// The output follows an empty window and the dictionary, so that a place in the ring is a distance back from its end.
	out := append(make([]byte, window), rtfDictionary...)
	start := len(out)
	for flags := 1; len(content) > 0; flags >>= 1 {
		if flags == 1 {
			flags, content = int(content[0])|0x100, content[1:]
		}
		if len(content) < 1+flags&1 {
			break
		}
		if flags&1 == 0 {
			out, content = append(out, content[0]), content[1:]
			continue
		}
		place, length := int(content[0])<<4|int(content[1])>>4, int(content[1]&0xF)+2
		distance := (len(out) - place) % window
		if distance == 0 {
			break
		}
		for range length {
			out = append(out, out[len(out)-distance])
		}
		content = content[2:]
	}
	return out[start:], whole
}

// rtfBody gives an email's body as HTML or plain text. The RTF either wraps one of those ([MS-OXRTFEX]), or was written
// in Outlook as rich text; of that, the paragraphs, tables, strike-outs and raised text are kept.
func rtfBody(rtf []byte) (kind, body string) {
	r := rtfReader{rest: rtf, codePage: 1252, fonts: map[int]int{}, rtfGroup: rtfGroup{fallback: 1}}
	for len(r.rest) > 0 {
		r.next()
	}
	r.flush()
	if r.wraps == "fromtext" {
		return "text/plain", r.out.String()
	}
	return "text/html", r.out.String()
}

// rtfGroup is the state that a closing brace restores.
type rtfGroup struct {
	font, fallback             int // fallback counts the characters that stand in for a Unicode one
	skipped, fontTable, tag    bool
	onlyRTF, hidden            bool
	struck, raised, insideCell bool
}

type rtfReader struct {
	rtfGroup
	outer []rtfGroup
	rest  []byte

	wraps                 string // "fromhtml", "fromtext" or nothing
	codePage, defaultFont int
	fonts                 map[int]int // their code pages

	raw      []byte   // text that is yet to be decoded
	units    []uint16 // or this
	toSkip   int
	optional bool // the next word opens a group that may be ignored
	out      strings.Builder
	tableTag string // the innermost that is open
	look     string // the tags that are open around the text
}

func (r *rtfReader) next() {
	c := r.rest[0]
	r.rest = r.rest[1:]
	switch c {
	case '{':
		r.flush()
		r.outer, r.toSkip = append(r.outer, r.rtfGroup), 0
	case '}':
		r.flush()
		if last := len(r.outer) - 1; last > 0 {
			r.rtfGroup, r.outer, r.toSkip = r.outer[last], r.outer[:last], 0
		} else {
			r.rest = nil
		}
	case '\\':
		r.control()
	case '\r', '\n', 0:
	default:
		r.addByte(c)
	}
}

func (r *rtfReader) addByte(c byte) {
	if r.toSkip > 0 {
		r.toSkip--
		return
	}
	if len(r.units) > 0 {
		r.flush()
	}
	r.raw = append(r.raw, c)
}

// control reads what follows a backslash.
func (r *rtfReader) control() {
	afterWord := bytes.TrimLeft(r.rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	word := string(r.rest[:len(r.rest)-len(afterWord)])
	if word == "" {
		r.symbol()
		return
	}
	afterNumber := bytes.TrimLeft(bytes.TrimPrefix(afterWord, []byte("-")), "0123456789")
	number, err := strconv.Atoi(string(afterWord[:len(afterWord)-len(afterNumber)]))
	if err != nil {
		number, afterNumber = 1, afterWord // a switch without a number is on
	}
	r.rest = bytes.TrimPrefix(afterNumber, []byte(" "))
	if word != "u" || len(r.raw) > 0 { // the halves of a surrogate pair stay together
		r.flush()
	}
	r.word(word, number)
}

func (r *rtfReader) symbol() {
	if len(r.rest) == 0 {
		return
	}
	c := r.rest[0]
	r.rest = r.rest[1:]
	switch c {
	case '\\', '{', '}':
		r.addByte(c)
	case '\'':
		if code, err := hex.DecodeString(string(r.rest[:min(2, len(r.rest))])); err == nil && len(code) == 1 {
			r.rest = r.rest[2:]
			r.addByte(code[0])
		}
	case '*':
		r.optional = true
	case '\r', '\n':
		r.flush()
		r.word("par", 1)
	default:
		r.flush()
		r.write(rtfCharacters[string(c)])
	}
}

var rtfCharacters = map[string]string{
	"~": "\u00A0", "_": "-", "tab": "\t", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " ", "bullet": "•",
	"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "nestcell": " ¦ ", "par": "\n", "line": "\n", "page": "\n",
	"sect": "\n",
}

// rtfCharsets are the code pages of fonts.
var rtfCharsets = map[int]int{
	0: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257,
	204: 1251, 222: 874, 238: 1250,
}

func (r *rtfReader) word(word string, number int) {
	r.skipped, r.optional = r.skipped || r.optional && word != "htmltag", false
	switch word {
	case "colortbl", "stylesheet", "info", "pict", "header", "footer", "fldinst", "nonesttables":
		r.skipped = true
	case "bin":
		r.rest = r.rest[min(max(number, 0), len(r.rest)):]
	case "fonttbl":
		r.fontTable = true
	case "fromhtml", "fromtext":
		r.wraps = word
	case "htmltag":
		r.tag, r.onlyRTF = true, false
	case "htmlrtf":
		r.onlyRTF = number != 0
	case "ansicpg":
		r.codePage = number
	case "deff":
		r.defaultFont, r.font = number, number
	case "f":
		r.font = number
	case "fcharset":
		r.fonts[r.font] = rtfCharsets[number]
	case "uc":
		r.fallback = number
	case "u":
		r.units, r.toSkip = append(r.units, uint16(number)), r.fallback
	default:
		r.write(rtfCharacters[word])
		r.format(word, number != 0)
	}
}

// format follows what matters only in rich text.
func (r *rtfReader) format(word string, on bool) {
	if r.wraps != "" || r.skipped {
		return
	}
	switch word {
	case "plain":
		r.font, r.struck, r.raised, r.hidden = r.defaultFont, false, false, false
	case "strike", "striked", "deleted":
		r.struck = on
	case "super", "nosupersub":
		r.raised = on && word == "super"
	case "v":
		r.hidden = on
	case "pard", "intbl":
		r.insideCell = word == "intbl"
	case "cell":
		r.insideCell = true
		r.enter("")
		r.out.WriteString("</td>")
		r.tableTag = "tr"
	case "row":
		r.out.WriteString("</tr>")
		r.tableTag = "table"
	}
}

func (r *rtfReader) flush() {
	if len(r.raw)+len(r.units) == 0 {
		return
	}
	codePage := cmp.Or(r.fonts[r.font], r.codePage)
	if r.tag {
		codePage = r.codePage
	}
	r.write(fromCodePage(r.raw, codePage) + string(utf16.Decode(r.units)))
	r.raw, r.units = r.raw[:0], r.units[:0]
}

func (r *rtfReader) write(words string) {
	switch {
	case words == "" || r.skipped || r.fontTable || r.onlyRTF || r.hidden:
	case r.wraps != "": // the text of wrapped HTML is its source
		r.out.WriteString(words)
	case words == "\n":
		r.enter("")
		r.out.WriteString("<br>")
	default:
		look := ""
		if r.struck {
			look = "<s>"
		} else if r.raised {
			look = "<sup>"
		}
		r.enter(look)
		r.out.WriteString(html.EscapeString(words))
	}
}

// enter opens and closes the tags that the next text needs.
func (r *rtfReader) enter(look string) {
	if look != r.look {
		r.out.WriteString(strings.Replace(r.look, "<", "</", 1))
	}
	switch {
	case r.insideCell:
		r.out.WriteString(map[string]string{"": "<table><tr><td>", "table": "<tr><td>", "tr": "<td>"}[r.tableTag])
		r.tableTag = "td"
	case r.tableTag != "":
		r.out.WriteString("</table>")
		r.tableTag = ""
	}
	if look != r.look {
		r.out.WriteString(look)
	}
	r.look = look
}
