package cluster

import (
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/werkbank/werkbank/harness/fault"
)

// NATS 2.10 has brought a stream's metadata, which holds our format, and sync_interval, without which a confirmed write can be lost.
const (
	leastMajor, leastMinor = 2, 10
	needsVersion           = "Werkbank needs NATS 2.10 or later. Upgrade every NATS server."
)

// checkVersion lets a version pass that it cannot read: the streams' metadata will tell.
func checkVersion(version string) error {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	if err == nil && slices.Compare([]int{major, minor}, []int{leastMajor, leastMinor}) < 0 {
		return fault.New(fault.Invalid, "The NATS server has version %.40s. %s", version, needsVersion)
	}
	return nil
}

// lostItsFormat recognises a stream of ours that was made on too old a server, which drops metadata. Nothing was ever written to it.
func lostItsFormat(found *jetstream.StreamInfo, wanted jetstream.StreamConfig) bool {
	return found.Config.Metadata[formatKey] == "" && found.State.LastSeq == 0 && slices.Equal(found.Config.Subjects, wanted.Subjects)
}
