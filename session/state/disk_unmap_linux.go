package state

import (
	"syscall"

	bolt "go.etcd.io/bbolt"
)

// Unmap takes the pages that have been read out of the process's resident memory. They stay in the system's cache.
func Unmap(tx *bolt.Tx) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED) // it is only advice
}
