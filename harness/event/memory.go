package event

// MemoryRecalled gives a run examples from its agent's memory space.
type MemoryRecalled struct {
	Space    string    `json:"space"`
	Examples []Example `json:"examples"`
}

// Example is a memory as a run is given it.
type Example struct {
	Memory    string `json:"memory"` // its id
	Request   string `json:"request"`
	Answer    string `json:"answer"`
	Corrected bool   `json:"corrected,omitempty"`
}

// Audience is a memory space, and the agents that read it.
type Audience struct {
	Space   string   `json:"space"`
	Readers []string `json:"readers"`
}

func (*MemoryRecalled) eventType() string { return "memory.recalled" }
