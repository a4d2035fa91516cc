package child

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"
)

// confineThread binds the calling thread, and every process that it starts from now on. The rest of this process stays free.
// It keeps a program from following a document's links. It is no jail for one that an attacker has taken over.
func confineThread(readable []string, writable string) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	return errors.Join(forbidNetwork(), forbidFiles(readable, writable))
}

// forbidNetwork has seccomp refuse all sockets but local ones. Landlock could do so only for TCP, and only in recent kernels.
func forbidNetwork() error {
	const (
		load                      = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		jumpIfEqual               = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		answer                    = unix.BPF_RET | unix.BPF_K
		callNumber, firstArgument = 0, 16 // places in struct seccomp_data
	)
	lowHalf := uint32(0)
	if cpu.IsBigEndian {
		lowHalf = 4
	}
	filter := []unix.SockFilter{
		{Code: load, K: callNumber},
		{Code: jumpIfEqual, K: unix.SYS_SOCKET, Jf: 3},
		{Code: load, K: firstArgument + lowHalf},
		{Code: jumpIfEqual, K: unix.AF_UNIX, Jt: 1},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)},
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program)))
	if errno == 0 || errno == unix.EINVAL { // the kernel has no seccomp
		return nil
	}
	return errno
}

// ConfinesFiles reports whether the system can keep a Program from files.
// It cannot if the kernel has no Landlock, or a container hides it.
func ConfinesFiles() bool {
	_, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return errno == 0
}

func forbidFiles(readable []string, writable string) error {
	if !ConfinesFiles() {
		return nil
	}
	const read, write, create = unix.LANDLOCK_ACCESS_FS_READ_FILE, unix.LANDLOCK_ACCESS_FS_WRITE_FILE, unix.LANDLOCK_ACCESS_FS_MAKE_REG
	handled := unix.LandlockRulesetAttr{Handled_access_fs: read | write | create}
	rules, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(rules))
	err := errors.Join(allow(rules, writable, read|write|create), allow(rules, os.DevNull, read|write))
	for _, path := range readable {
		err = errors.Join(err, allow(rules, path, read))
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0); errno != 0 {
		return errno
	}
	return err
}

func allow(rules uintptr, path string, access uint64) error {
	file, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // what is missing, or closed to us, needs no rule
	}
	defer unix.Close(file)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(file)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, rules, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return &os.PathError{Op: "allow", Path: path, Err: errno}
	}
	return nil
}
