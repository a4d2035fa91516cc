package event

// File is one version of a workspace file.
type File struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
	Hash string `json:"hash,omitempty"` // SHA-256 of the content, in hex
	Kind string `json:"kind,omitempty"` // a media type, judged from the content
	// Binary is set if the content is not text.
	Binary bool `json:"binary,omitempty"`
	// Encoding is the text encoding, if somebody has named one.
	Encoding string `json:"encoding,omitempty"`
	// Within is set only in a library: the archive or email that the file came out of, and with which it goes.
	Within string `json:"within,omitempty"`
}

// FileChanged is a new version of a file, or its removal. A removal has only a path.
type FileChanged struct {
	File
	// ID names the file where the path would not: it is the seq of the event that created it.
	ID      uint64 `json:"file,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
	// Restored says that a person has brought an earlier version back.
	Restored bool `json:"restored,omitempty"`
	// Purged marks a removal that also destroys every version of the file. Without an ID, that is all files that were last at the path.
	Purged bool `json:"purged,omitempty"`
	// Call is the tool call that made the change, if one did. The event has an Actor if a person did.
	Call string `json:"call,omitempty"`
	// From is the path that the file had, if it was renamed. Its versions come along.
	From string `json:"from,omitempty"`
	// Sources are what a deliverable's query or code had read, or the archive that a file was unpacked from.
	Sources  []Source `json:"sources,omitempty"`
	Unpacked bool     `json:"unpacked,omitempty"`
	// Citations are those of a Markdown file in /outputs/, or of a table's cells, in their order.
	Citations []Citation `json:"citations,omitempty"`
}

// FileEncodingSet remembers the encoding that a call named for a file's present version.
type FileEncodingSet struct {
	Path     string `json:"path"`
	Encoding string `json:"encoding"`
	Hash     string `json:"hash,omitempty"` // if the file is a library's
}

// FilePurged purges a deleted file whose path another file has taken, so that a removal would be of the wrong one.
type FilePurged struct {
	ID   uint64 `json:"file"`
	Path string `json:"path"` // its last
}

// FilesLeftOut says that a person has taken files out of their next message. The model gets no news of them.
type FilesLeftOut struct {
	Paths []string `json:"paths"`
}

func (*FilePurged) eventType() string      { return "file.purged" }
func (*FilesLeftOut) eventType() string    { return "files.left_out" }
func (*FileChanged) eventType() string     { return "file.changed" }
func (*FileEncodingSet) eventType() string { return "file.encoding" }
