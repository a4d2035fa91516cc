package harness

import "github.com/werkbank/werkbank/harness/tour"

// TourScript shows the real loop and tools at work with no model: put Sample at Path, then send Question.
type TourScript struct {
	// Agent follows a script. Its figures come from the tools' results.
	Agent    *Agent
	Path     string
	Sample   []byte
	Question string
}

// Tour returns the tour. Its sample is invented. To a first message that asks for no chart it plays a short version, without code.
func Tour() TourScript {
	return TourScript{
		Agent: &Agent{Model: &Model{client: tour.Script{}, name: "scripted tour", window: tour.Window, tier: Tier{Name: "scripted"}}},
		Path:  tour.Path, Sample: tour.Sample(), Question: tour.Question,
	}
}
