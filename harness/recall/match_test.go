package recall

import "testing"

func TestCloseNeverConfusesTwoCases(t *testing.T) {
	const late = "The goods from Acme came late, and the customer wants a refund of 50 € for order 1041."
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{late, "the goods from ACME came late and the customer wants a refund of 50 € for order 1041", true},
		{late, "Goods from Acme came late, and the customer wants a refund of 50 € for order 1041, please.", true},
		{`{"why": "It came late.", "amount": 50}`, `{"amount":50,"why":"it came late"}`, true},
		{"請求書を承認しますか", "請求書を承認しますか？", true},
		{"Don't ship it", "Don’t ship it!", true},

		{late, "The goods from Acme came late, and the customer wants a refund of 500 € for order 1041.", false},
		{late, "The goods from Acme came late, and the customer wants a refund of 50 $ for order 1041.", false},
		{late, "The goods from Bolt came late, and the customer wants a refund of 50 € for order 1041.", false},
		{late, "The goods from Acme Holding came late, and the customer wants a refund of 50 € for order 1041.", false},
		{late, "The goods from Acme never came late, and the customer wants a refund of 50 € for order 1041.", false},
		{late, "The goods from Acme came early, and the customer wants a refund of 50 € for order 1041.", false},
		{late, "The goods from Acme came late, and the customer wants a refund of 50 million € for order 1041.", false},
		{late, "The goods from Acme came late, and the customer wants a non-refund of 50 € for order 1041.", false},
		{"Give .5 mg", "Give 5 mg", false},
		{"Book $500", "Book -$500", false},
		{"Rating A-", "Rating A", false},
		{"10²", "102", false},
		{"Up to 5 mW", "Up to 5 MW", false},
		{"Acme owes Bolt", "Bolt owes Acme", false},
		{"Pay 1,000", "Pay 1.000", false},
		{"Book -5", "Book 5", false},
		{"Plan A", "Plan", false},
		{"?", "!", false},
		{`{"amount": 9007199254740993}`, `{"amount": 9007199254740992}`, false},
		{`{"amount": 5}`, `{"amount": 5, "urgent": true}`, false},
		{`{"amount": 5}`, `{"amount": "5"}`, false},
		{`{"amount": 5}`, `{"amount": {}}`, false},
	} {
		if Close(c.a, c.b) != c.want || Close(c.b, c.a) != c.want {
			t.Errorf("%s and %s should give %v", c.a, c.b, c.want)
		}
	}
}
