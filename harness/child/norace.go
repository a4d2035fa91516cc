//go:build linux && !race

package child

const raceDetector = false
