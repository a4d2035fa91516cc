//go:build !linux

package state

import bolt "go.etcd.io/bbolt"

// Unmap leaves it to the system to take back the pages that have been read.
func Unmap(*bolt.Tx) {}
