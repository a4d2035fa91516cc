package document

import (
	"os"
	"path/filepath"
	"runtime"
)

// cacheFolder is where the child may keep the compiled PDF engine, or empty. What it holds is run as
// machine code, so it has to be the user's alone: never the shared temporary folder.
func cacheFolder() string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	folder := filepath.Join(base, "werkbank", "pdf")
	if os.MkdirAll(folder, 0o700) != nil {
		return ""
	}
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return ""
	}
	return folder
}
