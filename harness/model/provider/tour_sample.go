package provider

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"time"
)

// What the tour is about.
const (
	TourPath     = "/uploads/greenhouse-log.txt"
	TourQuestion = "How often did the boiler fail this year, and what happened in the longest outage? " +
		"Write me a short report, with a chart."
)

var (
	chores = []string{
		"watered the seedlings", "aired the house at noon", "checked the drip lines", "swept the walkways",
		"fed the tomatoes", "changed the sticky traps", "cleaned the gutters", "potted on the cuttings",
	}
	causes = []string{
		"the igniter was worn", "the pressure was too low", "the circulation pump had stuck",
		"the flue sensor was dirty", "the gas filter was blocked",
	}
	cures = []string{"Fleece went over the benches.", "The fan heaters ran all night.", "The tender plants moved to the potting shed."}
)

// TourSample is a year's log of a greenhouse that does not exist. It is the same every time.
func TourSample() []byte {
	random := rand.New(rand.NewPCG(7, 7))
	var log bytes.Buffer
	log.WriteString("Greenhouse log, an invented sample\n\n")
	for day := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == 2025; day = day.AddDate(0, 0, 1) {
		date := day.Format(time.DateOnly)
		for house := 1; house <= 4; house++ {
			warmth, humidity, chore := 16+random.IntN(9), 55+random.IntN(30), chores[random.IntN(len(chores))]
			fmt.Fprintf(&log, "%s House %d: %d °C, %d%% humidity; %s.\n", date, house, warmth, humidity, chore)
		}
		if cold := day.Month() <= time.March || day.Month() >= time.November; cold && random.IntN(22) == 0 {
			fmt.Fprintf(&log, "%s Boiler failed for %d minutes.\n", date, 15+random.IntN(300))
			fmt.Fprintf(&log, "%s Cause: %s. %s\n", date, causes[random.IntN(len(causes))], cures[random.IntN(len(cures))])
		}
	}
	return log.Bytes()
}
