package document

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/richardlehane/mscfb"
)

// msgStorage is a message, a recipient or an attachment of a .msg file ([MS-OXMSG]). Its names are in capitals.
type msgStorage struct {
	streams  map[string][]byte
	children map[string]*msgStorage
	cut      bool // one of its streams is incomplete

	fixed    map[property]uint64 // the properties of up to eight bytes
	codePage int                 // of its texts that are not Unicode
}

// property is an id of [MS-OXPROPS].
type property uint16

const (
	propClass, propSubject, propHeaders                       property = 0x001A, 0x0037, 0x007D
	propSubmitted, propDelivered                              property = 0x0039, 0x0E06
	propAuthorName, propAuthorAddress, propAuthorSMTP         property = 0x0042, 0x0065, 0x5D02
	propSenderName, propSenderAddress, propSenderSMTP         property = 0x0C1A, 0x0C1F, 0x5D01
	propDisplayTo, propDisplayCc, propDisplayBcc, propReplyTo property = 0x0E04, 0x0E03, 0x0E02, 0x0050
	propBody, propRTF, propHTML                               property = 0x1000, 0x1009, 0x1013
	propCodePage, propInternetCodePage, propLocale            property = 0x3FFD, 0x3FDE, 0x3FF1
	propRecipientType, propName, propAddress, propSMTP        property = 0x0C15, 0x3001, 0x3003, 0x39FE
	propData, propShortFileName, propFileName, propMediaType  property = 0x3701, 0x3704, 0x3707, 0x370E
)

// The types of properties that have a stream or a storage of their own.
const typeObject, typeString8, typeString, typeBinary = 0x000D, 0x001E, 0x001F, 0x0102

func (p property) entry(kind int) string { return fmt.Sprintf("__SUBSTG1.0_%04X%04X", uint16(p), kind) }

const propertyStream = "__PROPERTIES_VERSION1.0"

// The sizes of a property stream's header.
const topHeader, embeddedHeader, childHeader = 32, 24, 8

func readMsgStorage(data []byte) (*msgStorage, error) {
	file, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	root := newMsgStorage()
	room := len(data) // streams that share their sectors could fill any memory
	for _, entry := range file.File[1:] {
		parent := root
		for _, name := range entry.Path {
			parent = parent.child(name)
		}
		if entry.FileInfo().IsDir() {
			parent.child(entry.Name)
			continue
		}
		content, err := readStream(entry, room)
		room -= cap(content)
		parent.streams[strings.ToUpper(entry.Name)], parent.cut = content, parent.cut || err != nil
	}
	return root, nil
}

// readStream reads a stream of a compound file, unless it claims to be larger than the file has room for.
func readStream(stream *mscfb.File, room int) ([]byte, error) {
	if stream.Size > int64(room) {
		return nil, io.ErrUnexpectedEOF
	}
	content := make([]byte, stream.Size)
	n, err := io.ReadFull(stream, content)
	return content[:n], err
}

func newMsgStorage() *msgStorage {
	return &msgStorage{streams: map[string][]byte{}, children: map[string]*msgStorage{}, fixed: map[property]uint64{}}
}

func (s *msgStorage) child(name string) *msgStorage {
	name = strings.ToUpper(name)
	if s.children[name] == nil {
		s.children[name] = newMsgStorage()
	}
	return s.children[name]
}

// load reads the property stream. The code page is the one that holds if the storage names none.
func (s *msgStorage) load(header, codePage int) {
	stream := s.streams[propertyStream]
	for entry := range slices.Chunk(stream[min(header, len(stream)):], 16) {
		if len(entry) == 16 {
			s.fixed[property(little.Uint16(entry[2:]))] = little.Uint64(entry[8:])
		}
	}
	s.codePage = cmp.Or(windowsCodePage(s.number(propCodePage)), codePageOfLocale(s.number(propLocale)),
		windowsCodePage(s.number(propInternetCodePage)), codePage)
}

// list gives the recipients or attachments in their order.
func (s *msgStorage) list(prefix string) (found []*msgStorage) {
	for _, name := range slices.Sorted(maps.Keys(s.children)) {
		if strings.HasPrefix(name, prefix) {
			s.children[name].load(childHeader, s.codePage)
			found = append(found, s.children[name])
		}
	}
	return found
}

func (s *msgStorage) damaged() bool {
	return s.cut || slices.ContainsFunc(slices.Collect(maps.Values(s.children)), (*msgStorage).damaged)
}

func (s *msgStorage) number(p property) int { return int(int32(s.fixed[p])) }

func (s *msgStorage) binary(p property) []byte { return s.streams[p.entry(typeBinary)] }

// text is the first of the properties that has one.
func (s *msgStorage) text(properties ...property) string {
	for _, p := range properties {
		found := cmp.Or(fromUTF16(s.streams[p.entry(typeString)]), fromCodePage(s.streams[p.entry(typeString8)], s.codePage))
		if found = strings.ReplaceAll(found, "\x00", ""); found != "" {
			return found
		}
	}
	return ""
}

// time counts tenths of microseconds since 1601.
func (s *msgStorage) time(p property) (moment time.Time, known bool) {
	const ticksASecond, secondsTo1970 = 10_000_000, 11_644_473_600
	return time.Unix(int64(s.fixed[p]/ticksASecond)-secondsTo1970, 0).UTC(), s.fixed[p] != 0
}
