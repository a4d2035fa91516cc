package document

import (
	"bytes"
	"encoding/binary"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf16"
)

// streams are contents by path.
type streams map[string]string

func packed(values ...any) string {
	var out []byte
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		out, _ = binary.Append(out, binary.LittleEndian, value)
	}
	return string(out)
}

func wide(text string) string { return packed(utf16.Encode([]rune(text))) }

const freeSector, lastSector uint32 = 0xFFFFFFFF, 0xFFFFFFFE

// sectors is an allocation table with its content.
type sectors struct {
	size    int
	next    []uint32
	content []byte
}

func (s *sectors) add(content string) (first uint32) {
	if content == "" {
		return lastSector
	}
	first = uint32(len(s.next))
	for piece := range slices.Chunk([]byte(content), s.size) {
		s.content = append(append(s.content, piece...), make([]byte, s.size-len(piece))...)
		s.next = append(s.next, uint32(len(s.next)+1))
	}
	s.next[len(s.next)-1] = lastSector
	return first
}

// compound writes an OLE file of up to 64 KB. The entries of a storage form a chain, not a balanced tree.
func compound(all streams) string {
	type entry struct {
		name                      string
		kind                      uint16
		right, child, start, size uint32
	}
	large, small := sectors{size: 512, next: []uint32{0xFFFFFFFD}}, sectors{size: 64}
	entries, places := []entry{{"Root Entry", 5, freeSector, freeSector, 0, 0}}, map[string]int{".": 0}
	var place func(name string) int
	place = func(name string) int {
		if _, known := places[name]; !known {
			parent := place(path.Dir(name))
			places[name] = len(entries)
			entries = append(entries, entry{path.Base(name), 1, entries[parent].child, freeSector, 0, 0})
			entries[parent].child = uint32(places[name])
		}
		return places[name]
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		at, table := place(name), &small
		if len(all[name]) >= 4096 {
			table = &large
		}
		entries[at].kind, entries[at].start, entries[at].size = 2, table.add(all[name]), uint32(len(all[name]))
	}
	entries[0].start, entries[0].size = large.add(string(small.content)), uint32(len(small.content))
	smallTable := large.add(packed(small.next))
	var directory strings.Builder
	for _, e := range entries {
		name := wide(e.name)
		directory.WriteString(packed(name, make([]byte, 64-len(name)), uint16(len(name)+2), e.kind, freeSector, e.right, e.child,
			make([]byte, 36), e.start, e.size, uint32(0)))
	}
	header := packed("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", make([]byte, 16), []uint16{0x3E, 3, 0xFFFE, 9, 6, 0, 0, 0},
		[]uint32{0, 1, large.add(directory.String()), 0, 4096, smallTable, uint32(len(small.next)+127) / 128, lastSector, 0, 0})
	filled := func(sector string) string { return sector + string(bytes.Repeat([]byte{0xFF}, 512-len(sector))) }
	return filled(header) + filled(packed(large.next)) + string(large.content)
}
