//go:build !unix

package index

import "time"

// cpuTime is the clock's time here.
func cpuTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
