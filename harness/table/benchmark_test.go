package table

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/table/shape"
)

func sales(rows int) string {
	random := rand.New(rand.NewPCG(1, 1))
	var file strings.Builder
	file.WriteString("id,region,product,day,qty,amount\n")
	for id := range rows {
		fmt.Fprintf(&file, "%d,%s,Product %d,2025-%02d-%02d,%d,%.2f\n", id+1, []string{"North", "South", "East", "West"}[random.IntN(4)],
			random.IntN(500), 1+random.IntN(12), 1+random.IntN(28), 1+random.IntN(99), random.Float64()*1000)
	}
	return file.String()
}

// BenchmarkGroupBy times reading a CSV file and one query, in a new child and in the sqlite3 shell.
func BenchmarkGroupBy(b *testing.B) {
	const sql = "select region, sum(amount), count(*) from t group by region"
	for _, rows := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			content := sales(rows)
			b.Run("werkbank", func(b *testing.B) {
				for b.Loop() {
					result, err := Run(b.Context(), newPool(b), Request{SQL: sql, Sources: []Source{source("t", content, shape.Options{})}})
					if err != nil || result.Total != 4 {
						b.Fatal(result, err)
					}
				}
			})
			b.Run("sqlite3", func(b *testing.B) {
				if _, err := exec.LookPath("sqlite3"); err != nil {
					b.Skip("the sqlite3 shell is not installed")
				}
				file := filepath.Join(b.TempDir(), "t.csv")
				if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					out, err := exec.CommandContext(b.Context(), "sqlite3", ":memory:", ".import --csv '"+file+"' t", sql).CombinedOutput()
					if err != nil || strings.Count(string(out), "\n") != 4 {
						b.Fatal(string(out), err)
					}
				}
			})
		})
	}
}
