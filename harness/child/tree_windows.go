package child

import (
	"log/slog"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func ownGroup() *syscall.SysProcAttr { return nil }

// killGroup is not needed: the system closes the jobs of a process that dies.
func killGroup(int) {}

// guardTree makes a program's processes end when end is called or this process dies. They are a job.
func (*Scratch) guardTree(pid int) (end func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err == nil {
		err = assign(job, pid)
	}
	if err != nil {
		slog.Warn("a program's processes may outlive it", "error", err)
	}
	return func() { _ = windows.CloseHandle(job) }
}

func assign(job windows.Handle, pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing follows from it
	return windows.AssignProcessToJobObject(job, process)
}
