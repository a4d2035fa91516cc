package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/state"
)

// version is the module's, as the Go tool has recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func printVersion() {
	fmt.Println("werkbank", version(), runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
}

// backUp gives the file its name only once it is whole.
func backUp(ctx context.Context, settings config.Backup) error {
	if _, err := os.Lstat(settings.Archive); err == nil {
		return fmt.Errorf("%s is there already, and is not overwritten; name a new file", settings.Archive)
	}
	partial, err := os.CreateTemp(filepath.Dir(settings.Archive), filepath.Base(settings.Archive)+".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(writeBackup(ctx, partial, settings), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	manifest, err := session.DescribeBackup(partial.Name())
	if err == nil {
		err = os.Rename(partial.Name(), settings.Archive)
	}
	if err != nil {
		return err
	}
	fmt.Printf("wrote %s; conversations: %d\n", settings.Archive, manifest.Conversations)
	if len(manifest.Unreadable) > 0 {
		return fmt.Errorf("it lacks these conversations, whose files are damaged: %v", manifest.Unreadable)
	}
	return nil
}

func writeBackup(ctx context.Context, to io.Writer, settings config.Backup) error {
	server, err := findServer(settings.Data, settings.Server, settings.Token)
	if err != nil {
		return err
	} else if server.url != "" {
		return server.download(ctx, to, "/backup")
	}
	if settings.NATS != "" {
		return errors.New("a cluster is backed up through one of its nodes; name it with --server")
	}
	if _, err := os.Stat(state.Folder(settings.Data).Logs()); err != nil {
		return fmt.Errorf("%s is not a data folder; name one with --data", settings.Data)
	}
	store, err := session.Open(session.Config{Dir: settings.Data})
	if err != nil {
		return err
	}
	return errors.Join(store.Backup(to), store.Close())
}

func restore(settings config.Restore) error {
	if err := session.Restore(settings.Archive, settings.Data); err != nil {
		return err
	}
	fmt.Println("restored into", settings.Data)
	if manifest, _ := session.DescribeBackup(settings.Archive); len(manifest.Unreadable) > 0 {
		fmt.Println("the backup lacks these conversations, whose files were damaged:", manifest.Unreadable)
	}
	return verify(settings.Data)
}

// faultCount is how many damaged files have been reported, each on a line.
type faultCount int

func (n *faultCount) report(file string, fault error) {
	*n++
	fmt.Printf("%s: %s\n", file, strings.ReplaceAll(fault.Error(), "\n", "; "))
}

// move leaves the data folder as it is. The cache that it needs meanwhile is a temporary one.
func move(settings config.Move) error {
	cache, err := os.MkdirTemp("", "werkbank-move-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(cache)
	store, err := session.Open(session.Config{Dir: cache, NATS: settings.NATS, NATSReplicas: settings.NATSReplicas})
	if err != nil {
		return err
	}
	var faults faultCount
	conversations, err := store.CopyFolder(state.Folder(settings.Data), faults.report)
	if err := errors.Join(err, store.Close()); err != nil {
		return err
	}
	fmt.Printf("conversations in the cluster: %d; %s is unchanged\n", conversations, settings.Data)
	if faults > 0 {
		return fmt.Errorf("damaged files that were left out: %d", faults)
	}
	return nil
}

func verify(dir string) error {
	var faults faultCount
	conversations, err := session.Verify(state.Folder(dir), faults.report)
	if err != nil {
		return err
	}
	fmt.Printf("conversations checked: %d; damaged files: %d; the catalogue is rebuilt\n", conversations, faults)
	if faults > 0 {
		return errors.New("take the damaged files from a backup, or remove them from the folder; the rest can be used as it is")
	}
	return nil
}
