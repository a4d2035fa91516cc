package harness

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/review"
)

// Libraries are those that the Definition names.
func (a *Agent) Libraries() []string { return a.definition().Libraries }

// Price completes a plan with what its calls count for on the chosen model, and with the run's limit.
func (a *Agent) Price(choice event.ModelChosen, plan *review.Plan) error {
	resolved, err := a.resolve(choice)
	if err != nil {
		return err
	}
	plan.Cost = resolved.Model.Cost(model.Usage{Input: plan.InputTokens, Output: plan.OutputTokens})
	plan.Units, plan.CallLimit = float64(plan.Rows)*resolved.Model.Rate*resolved.Factor, resolved.Limits.ModelCalls
	return nil
}
