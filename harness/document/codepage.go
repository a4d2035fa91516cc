package document

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

var codePageNames = map[int]string{
	367: "windows-1252", 437: "ibm437", 850: "ibm850", 852: "ibm852", 866: "ibm866", 932: "shift_jis", 936: "gbk", 949: "euc-kr",
	950: "big5", 1200: "utf-16le", 1201: "utf-16be", 10000: "macintosh", 20127: "windows-1252", 20866: "koi8-r", 20932: "euc-jp",
	20936: "gbk", 21866: "koi8-u", 32768: "macintosh", 32769: "windows-1252", 38598: "iso-8859-8", 50220: "iso-2022-jp",
	50221: "iso-2022-jp", 50222: "iso-2022-jp", 51932: "euc-jp", 51936: "gbk", 51949: "euc-kr", 54936: "gb18030", 65001: "utf-8",
}

// codePageName is the encoding that Windows knows by a number.
func codePageName(number int) string {
	const iso8859 = 28590
	if name, ok := codePageNames[number]; ok {
		return name
	}
	if number > iso8859 && number <= iso8859+16 {
		return "iso-8859-" + strconv.Itoa(number-iso8859)
	}
	return "windows-" + strconv.Itoa(number)
}

// fromCodePage decodes a text inside a binary file. Nobody can name another encoding for that, so invalid bytes show as U+FFFD.
func fromCodePage(raw []byte, number int) string {
	decoded, _ := io.ReadAll(text.NewReader(bytes.NewReader(raw), codePageName(number))) // the decoders replace what they cannot read
	return strings.ToValidUTF8(string(decoded), "\uFFFD")
}

// windowsCodePage is the one in which Windows programs hold the text of a message that travelled in another. It is 0 for UTF-16.
func windowsCodePage(number int) int {
	switch number {
	case 1200, 1201:
		return 0
	case 50220, 50221, 50222, 51932, 20932:
		return 932
	case 20866, 21866, 28595:
		return 1251
	case 28592:
		return 1250
	case 28597:
		return 1253
	case 28605:
		return 1252
	}
	return number
}

// codePageOfLocale is the code page of Windows in a language, or 0 if none is named.
func codePageOfLocale(locale int) int {
	switch locale {
	case 0:
		return 0
	case 0x0404, 0x0C04, 0x1404: // traditional Chinese
		return 950
	case 0x0C1A, 0x1C1A, 0x201A, 0x281A, 0x301A: // Serbian and Bosnian in Cyrillic
		return 1251
	}
	for codePage, languages := range map[int][]int{
		874: {0x1E}, 932: {0x11}, 936: {0x04}, 949: {0x12}, 1250: {0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x1C, 0x24},
		1251: {0x02, 0x19, 0x22, 0x23, 0x2F, 0x3F}, 1253: {0x08}, 1254: {0x1F, 0x2C}, 1255: {0x0D}, 1256: {0x01, 0x20, 0x29},
		1257: {0x25, 0x26, 0x27}, 1258: {0x2A},
	} {
		if slices.Contains(languages, locale&0x3FF) {
			return codePage
		}
	}
	return 1252
}
