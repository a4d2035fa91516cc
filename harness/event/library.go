package event

// LibraryCreated is the first event of a library's log, which has files and no runs.
type LibraryCreated struct {
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// LibraryChanged sets what a library is for, and who may use it beside its owner. "*" is everybody.
type LibraryChanged struct {
	Description string   `json:"description"`
	Readers     []string `json:"readers"`
	Writers     []string `json:"writers"`
}

// LibraryReread says that no document of a library has a reading which this reader could improve on.
type LibraryReread struct {
	Reader string `json:"reader"`
}

// PurgesSpread says that what conversations have read from a library's purged files is blanked, for all purges up to an event.
type PurgesSpread struct {
	Through uint64 `json:"through"`
}

// LibrariesChosen sets the libraries that a conversation works with beside its agent's, from the next run on.
type LibrariesChosen struct {
	Libraries []string `json:"libraries"`
}

// LibrariesMounted gives the libraries that this run and later ones see. It comes when they are not those of the run before.
type LibrariesMounted struct {
	Libraries []Library `json:"libraries"`
	// Withheld counts those that are asked for, and that are gone or that the conversation's owner may not read.
	Withheld int `json:"withheld,omitempty"`
}

// Library is what a model is told of one.
type Library struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

func (*LibraryCreated) eventType() string   { return "library.created" }
func (*LibraryChanged) eventType() string   { return "library.changed" }
func (*LibraryReread) eventType() string    { return "library.reread" }
func (*PurgesSpread) eventType() string     { return "library.purges_spread" }
func (*LibrariesChosen) eventType() string  { return "libraries.chosen" }
func (*LibrariesMounted) eventType() string { return "libraries.mounted" }
