package document

import (
	"archive/zip"
	"encoding/binary"
	"hash/crc32"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/werkbank/werkbank/harness/text"
)

// entryName decodes an entry's name, and reports whether it had to fall back on the format's default.
func entryName(entry *zip.File, encoding string) (name string, assumed bool) {
	if name, ok := unicodePath(entry); ok {
		return name, false
	}
	if utf8.ValidString(entry.Name) { // many programs write UTF-8 without the flag that says so
		return entry.Name, false
	}
	if name, err := text.Decode([]byte(entry.Name), encoding, ""); err == nil {
		return name, false
	}
	name, _ = charmap.CodePage437.NewDecoder().String(entry.Name) // every byte has a character
	return name, true
}

// unicodePath reads Info-ZIP's extra field: a version, the checksum of the legacy name, and the name in UTF-8.
func unicodePath(entry *zip.File) (string, bool) {
	for extra := entry.Extra; len(extra) >= 4; {
		id, size := binary.LittleEndian.Uint16(extra), int(binary.LittleEndian.Uint16(extra[2:]))
		if size > len(extra)-4 {
			break
		}
		field := extra[4 : 4+size]
		if id == 0x7075 && size > 5 && binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(entry.Name)) {
			return string(field[5:]), true
		}
		extra = extra[4+size:]
	}
	return "", false
}
