package harness

import "github.com/werkbank/werkbank/harness/model/provider"

// TourScript shows the real loop and tools at work with no model: put Sample at Path, then send Question.
type TourScript struct {
	// Agent follows a script. Its figures come from the tools' results.
	Agent    *Agent
	Path     string
	Sample   []byte
	Question string
	// With Contracts in the workspace, by path, and ReviewQuestion after Question, it goes on to a review.
	Contracts      map[string]string
	ReviewQuestion string
}

// Tour returns the tour. Its sample is invented. To a first message that asks for no chart it plays a short version, without code.
func Tour() TourScript {
	scripted := &Model{client: provider.Tour{}, name: "scripted tour", window: provider.TourWindow, tier: Tier{Name: "scripted"}}
	return TourScript{
		Agent: &Agent{Model: scripted}, Path: provider.TourPath, Sample: provider.TourSample(), Question: provider.TourQuestion,
		Contracts: provider.TourContracts(), ReviewQuestion: provider.TourReviewQuestion,
	}
}
