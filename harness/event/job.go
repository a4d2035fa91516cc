package event

// Job marks a conversation that was started to work unattended.
type Job struct {
	Files []string `json:"files,omitempty"` // the workspace paths of its inputs
	// Key is its idempotency key, and Fingerprint a hash of what was asked for with that.
	Key         string `json:"key,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// RunQueued says that a job waits until fewer others are at work.
type RunQueued struct{}

// RunDequeued ends that wait.
type RunDequeued struct{}

// WorkspacePruned follows the purges by which a job's working files are removed at its end.
type WorkspacePruned struct {
	Files int `json:"files"`
}

func (*RunQueued) eventType() string       { return "run.queued" }
func (*RunDequeued) eventType() string     { return "run.dequeued" }
func (*WorkspacePruned) eventType() string { return "workspace.pruned" }
