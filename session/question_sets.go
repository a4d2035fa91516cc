package session

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/session/state"
)

// QuestionSet is a review's questions, which a person has saved for other documents.
type QuestionSet struct {
	Name    string         `json:"name"`
	Columns []event.Column `json:"columns"`
}

// A person's sets are one record, which has to fit a message of the cluster.
const (
	maxSetName   = 64
	maxSetsBytes = 500_000
)

func (s *Store) questionSets() state.Records[[]QuestionSet] {
	return state.Records[[]QuestionSet]{File: s.db.Records, Name: "question-sets"}
}

// QuestionSets lists a person's, by name.
func (s *Store) QuestionSets(person string) ([]QuestionSet, error) {
	sets, err := s.questionSets().Get(person)
	if sets == nil {
		return []QuestionSet{}, err
	}
	return *sets, err
}

// SaveQuestionSet stores a set, in place of the person's one of that name.
func (s *Store) SaveQuestionSet(person string, set QuestionSet) (_ QuestionSet, err error) {
	set.Name = setName(set.Name)
	if set.Name == "" || utf8.RuneCountInString(set.Name) > maxSetName || strings.ContainsFunc(set.Name, unicode.IsControl) {
		return set, fault.New(fault.Invalid, "Saved questions need a name of 1 to %d characters on one line.", maxSetName)
	} else if len(set.Columns) == 0 {
		return set, fault.New(fault.Invalid, "There is no question to save.")
	}
	if set.Columns, err = review.CheckColumns(set.Columns); err != nil {
		return set, err
	}
	return set, s.questionSets().Change(person, func(old *[]QuestionSet) (*[]QuestionSet, error) {
		sets := append(setsWithout(old, set.Name), set)
		if len(text.JSON(sets)) > maxSetsBytes {
			return nil, fault.New(fault.TooLarge, "Your saved questions would be over 500 kB. Delete some first.")
		}
		slices.SortFunc(sets, func(a, b QuestionSet) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
		return &sets, nil
	})
}

// DeleteQuestionSet passes over one that is not there.
func (s *Store) DeleteQuestionSet(person, name string) error {
	return s.questionSets().Change(person, func(old *[]QuestionSet) (*[]QuestionSet, error) {
		if sets := setsWithout(old, setName(name)); len(sets) > 0 {
			return &sets, nil
		}
		return nil, nil
	})
}

func setName(typed string) string { return norm.NFC.String(strings.TrimSpace(typed)) }

func setsWithout(sets *[]QuestionSet, name string) []QuestionSet {
	if sets == nil {
		return nil
	}
	return slices.DeleteFunc(*sets, func(set QuestionSet) bool { return set.Name == name })
}
