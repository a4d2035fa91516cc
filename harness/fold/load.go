package fold

import "github.com/werkbank/werkbank/harness/event"

// Load folds a whole log. One that was rewound is read a second time, without the events that were taken back.
func Load(replay func(each func(event.Event)) error) (*State, error) {
	var rewinds event.Rewinds
	s := New()
	err := replay(func(e event.Event) {
		rewinds.Note(e)
		if len(rewinds.InForce) == 0 {
			s.Apply(e)
		}
	})
	if err != nil || len(rewinds.InForce) == 0 {
		return s, err
	}
	s = New()
	return s, replay(func(e event.Event) {
		if rewinds.TookBack(e.Seq) {
			s.notice(e)
		} else {
			s.Apply(e)
		}
	})
}
