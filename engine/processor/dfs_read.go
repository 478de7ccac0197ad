package processor

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/user"
	"strconv"
	"strings"
	"syscall"

	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/codec"
)

func (s *shell) list(patterns []string) error {
	return s.each(patterns, func(e entry) error {
		if !e.IsDir() || s.has("d") {
			return s.describe(e)
		}
		children, err := s.children(e)
		if err == nil && len(children) > 0 && !s.has("CR") {
			err = s.print("Found %d items", len(children))
		}
		for _, child := range children {
			if err == nil && s.has("R") {
				err = s.walk(child, s.describe)
			} else if err == nil {
				err = s.describe(child)
			}
		}
		return err
	})
}

func (s *shell) describe(e entry) error {
	if s.has("C") {
		return s.print("%s", e.shown)
	}
	kind, copies := "-", "1"
	if e.IsDir() {
		kind, copies = "d", "-"
	}
	return s.print("%s%s %3s %s %10s %s %s",
		kind, e.Mode().Perm().String()[1:], copies, owners(e), s.amount(e.Size()), e.ModTime().Format("2006-01-02 15:04"), e.shown)
}

// owners returns the names of a file's user and group, or their numbers if they have none.
func owners(e entry) string {
	if remote, ok := e.FileInfo.(*warehouse.Info); ok {
		return cmp.Or(remote.Owner, "-") + " " + cmp.Or(remote.Group, "-")
	}
	stat := e.Sys().(*syscall.Stat_t)
	owner, group := strconv.Itoa(int(stat.Uid)), strconv.Itoa(int(stat.Gid))
	if found, err := user.LookupId(owner); err == nil {
		owner = found.Username
	}
	if found, err := user.LookupGroupId(group); err == nil {
		group = found.Name
	}
	return owner + " " + group
}

func (s *shell) amount(bytes int64) string {
	if !s.has("h") || bytes < 1024 {
		return strconv.FormatInt(bytes, 10)
	}
	size, units := float64(bytes)/1024, "KMGTPE"
	for ; size >= 1024; size /= 1024 {
		units = units[1:]
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + " " + units[:1]
}

func (s *shell) measure(e entry) (folders, files, bytes int64, err error) {
	err = s.walk(e, func(e entry) error {
		if e.IsDir() {
			folders++
		} else {
			files, bytes = files+1, bytes+e.Size()
		}
		return nil
	})
	return folders, files, bytes, err
}

func (s *shell) diskUsage(patterns []string) error {
	var entries []entry
	err := s.each(patterns, func(e entry) error {
		if !e.IsDir() || s.has("s") {
			entries = append(entries, e)
			return nil
		}
		children, err := s.children(e)
		entries = append(entries, children...)
		return err
	})
	sizes, width := make([]string, len(entries)), 0
	for i := 0; i < len(entries) && err == nil; i++ {
		var bytes int64
		_, _, bytes, err = s.measure(entries[i])
		sizes[i] = s.amount(bytes)
		width = max(width, len(sizes[i]))
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		err = s.print("%-*s  %-*s  %s", width, sizes[i], width, sizes[i], entries[i].shown)
	}
	return err
}

func (s *shell) count(patterns []string) error {
	return s.each(patterns, func(e entry) error {
		folders, files, bytes, err := s.measure(e)
		if err != nil {
			return err
		}
		return s.print("%12d %12d %18s %s", folders, files, s.amount(bytes), e.shown)
	})
}

func (s *shell) test(patterns []string) error {
	if len(s.options) != 1 {
		return errors.New("give one of -d, -e, -f, -s and -z")
	}
	return s.each(patterns, func(e entry) error {
		if !map[string]bool{"e": true, "d": e.IsDir(), "f": !e.IsDir(), "s": e.Size() > 0, "z": e.Size() == 0}[s.options] {
			return fmt.Errorf("%s fails the test -%s", e.shown, s.options)
		}
		return nil
	})
}

// A view picks what to show of a file.
type view func(e entry, content io.ReaderAt) (io.ReadCloser, error)

// excerpt is how many bytes head and tail show.
const excerpt = 1024

func section(content io.ReaderAt, start, length int64) (io.ReadCloser, error) {
	return io.NopCloser(io.NewSectionReader(content, start, length)), nil
}

func whole(e entry, content io.ReaderAt) (io.ReadCloser, error) { return section(content, 0, e.Size()) }
func head(_ entry, content io.ReaderAt) (io.ReadCloser, error)  { return section(content, 0, excerpt) }
func tail(e entry, content io.ReaderAt) (io.ReadCloser, error) {
	return section(content, max(e.Size()-excerpt, 0), excerpt)
}

func decompressed(e entry, content io.ReaderAt) (io.ReadCloser, error) {
	if c := codec.OfFile(e.path); c != nil {
		return c.NewReader(io.NewSectionReader(content, 0, e.Size()))
	}
	return whole(e, content)
}

func showing(pick view) func(*shell, []string) error {
	return func(s *shell, patterns []string) error {
		return s.each(patterns, func(e entry) error { return s.read(e, pick, s.printLines) })
	}
}

func (s *shell) read(e entry, pick view, use func(io.Reader) error) error {
	if !e.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", e.shown)
	}
	content, err := s.FS.Open(e.path)
	if err != nil {
		return err
	}
	defer content.Close()
	part, err := pick(e, content)
	if err != nil {
		return err
	}
	defer part.Close()
	return use(part)
}

func (s *shell) printLines(text io.Reader) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxOutput)
	for lines.Scan() {
		if err := s.print("%s", lines.Bytes()); err != nil {
			return err
		}
	}
	return lines.Err()
}
