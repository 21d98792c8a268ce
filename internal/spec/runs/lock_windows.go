package runs

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lock takes an advisory lock, which lasts until the file is closed or the process dies.
// It fails with errLocked, or because the file system has no locks.
func lock(file *os.File, exclusive bool) error {
	how := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if exclusive {
		how |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	// Windows keeps others from reading a locked byte, so this is one far past the end.
	err := windows.LockFileEx(windows.Handle(file.Fd()), how, 0, 1, 0, &windows.Overlapped{OffsetHigh: math.MaxInt32})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errLocked
	}
	return err
}
