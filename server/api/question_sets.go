package api

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session"
)

type questionSetList struct {
	Sets []session.QuestionSet `json:"question_sets"`
}

func (c Config) listQuestionSets(r *call, _ none) (questionSetList, error) {
	sets, err := c.Store.QuestionSets(r.who.Name)
	return questionSetList{sets}, err
}

type questions struct {
	Columns []event.Column `json:"columns"`
}

func (c Config) saveQuestionSet(r *call, body questions) (session.QuestionSet, error) {
	return c.Store.SaveQuestionSet(r.who.Name, session.QuestionSet{Name: r.PathValue("name"), Columns: body.Columns})
}

func (c Config) deleteQuestionSet(r *call, _ none) (none, error) {
	return none{}, c.Store.DeleteQuestionSet(r.who.Name, r.PathValue("name"))
}
