package processor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse"
)

// maxOutput is the most bytes that one DFS command may show.
const maxOutput = 64 << 20

// A dfsCommand is one of the verbs of Hadoop's file system shell.
type dfsCommand struct {
	options string // the letters that it takes
	implied string // those that its name stands for
	minArgs int
	writes  bool
	local   end // the operands that are local whatever the default file system is
	run     func(*shell, []string) error
}

var dfsCommands = map[string]dfsCommand{
	"ls":    {options: "CdhR", minArgs: 1, run: (*shell).list},
	"lsr":   {options: "Cdh", implied: "R", minArgs: 1, run: (*shell).list},
	"du":    {options: "sh", minArgs: 1, run: (*shell).diskUsage},
	"dus":   {options: "h", implied: "s", minArgs: 1, run: (*shell).diskUsage},
	"count": {options: "h", minArgs: 1, run: (*shell).count},
	"test":  {options: "defsz", minArgs: 1, run: (*shell).test},
	"cat":   {minArgs: 1, run: showing(whole)},
	"text":  {minArgs: 1, run: showing(decompressed)},
	"head":  {minArgs: 1, run: showing(head)},
	"tail":  {minArgs: 1, run: showing(tail)},

	"mkdir":         {options: "p", minArgs: 1, writes: true, run: (*shell).makeFolders},
	"touchz":        {minArgs: 1, writes: true, run: (*shell).touch},
	"chmod":         {options: "R", minArgs: 2, writes: true, run: (*shell).changeMode},
	"rm":            {options: "frR", minArgs: 1, writes: true, run: (*shell).remove},
	"rmr":           {options: "f", implied: "r", minArgs: 1, writes: true, run: (*shell).remove},
	"rmdir":         {minArgs: 1, writes: true, run: (*shell).removeEmpty},
	"mv":            {minArgs: 2, writes: true, run: (*shell).move},
	"moveFromLocal": {minArgs: 2, writes: true, local: sources, run: (*shell).move},
	"cp":            copying(neither),
	"put":           copying(sources),
	"copyFromLocal": copying(sources),
	"get":           copying(destination),
	"copyToLocal":   copying(destination),
}

// An end is some of the operands of a command that copies or moves.
type end int

const (
	neither end = iota
	sources
	destination
)

func copying(local end) dfsCommand {
	return dfsCommand{options: "fpd", minArgs: 2, writes: true, local: local, run: (*shell).copy}
}

// A shell is one run of a DFS command.
type shell struct {
	*warehouse.Warehouse
	ctx     context.Context
	catalog *catalog.Catalog
	options string
	lines   []string
	size    int
}

func (s *Session) compileDFS(rest string) (*task.Statement, error) {
	args, err := splitArguments(rest)
	if err != nil {
		return nil, err
	}
	if len(args) == 0 || dfsCommands[strings.TrimPrefix(args[0], "-")].run == nil {
		return nil, hiveerr.Command("DFS takes one of: -%s", strings.Join(slices.Sorted(maps.Keys(dfsCommands)), ", -"))
	}
	name := strings.TrimPrefix(args[0], "-")
	command := dfsCommands[name]
	options, args, err := command.parse(args[1:])
	if err != nil {
		return nil, hiveerr.Command("%s: %v", name, err)
	}
	for i, arg := range args {
		isLast := i == len(args)-1
		args[i] = s.catalog.Warehouse().QualifyUnless(command.local == sources && !isLast || command.local == destination && isLast, arg)
	}
	statement := task.Show("DFS", "DFS -"+name, task.TextColumns("DFS Output"), func(ctx context.Context) (*batch.Batch, error) {
		sh := &shell{Warehouse: s.catalog.Warehouse().Until(ctx), ctx: ctx, catalog: s.catalog, options: options}
		if err := command.run(sh, args); err != nil {
			failure := hiveerr.Command("%s: %v", name, err)
			failure.Cause = err
			return nil, failure
		}
		return task.Lines(sh.lines), nil
	})
	if command.writes {
		return statement.Writing(pathObjects(args)...), nil
	}
	return statement.Reading(pathObjects(args)...), nil
}

func (c dfsCommand) parse(args []string) (options string, operands []string, err error) {
	for options = c.implied; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		switch option := args[0][1:]; {
		case option == "skipTrash": // There is no trash.
		case strings.Trim(option, c.options) == "":
			options += option
		default:
			return "", nil, fmt.Errorf("unknown option %s", args[0])
		}
	}
	if len(args) < c.minArgs {
		return "", nil, errors.New("too few arguments")
	}
	return options, args, nil
}

func (s *shell) has(letters string) bool { return strings.ContainsAny(s.options, letters) }

func (s *shell) print(format string, args ...any) error {
	line := convert.ValidText(fmt.Sprintf(format, args...))
	if s.size += len(line) + 16; s.size > maxOutput {
		return fmt.Errorf("the output is larger than %d MiB", maxOutput>>20)
	}
	s.lines = append(s.lines, line)
	return nil
}

// An entry is a file or folder that a command may reach.
type entry struct {
	fs.FileInfo
	shown string // as the user would spell it
	own   string // its place in its folder, which differs from path for a symbolic link
	path  string
}

func (s *shell) entry(shown string) (e entry, err error) {
	e.shown = shown
	if e.path, err = s.Resolve(shown); err != nil {
		return e, err
	}
	e.own = e.path
	if spelled, err := warehouse.Path(shown); err == nil && !warehouse.IsRemote(spelled) {
		if folder, err := s.Resolve(filepath.Dir(spelled)); err == nil {
			e.own = filepath.Join(folder, filepath.Base(spelled))
		}
	}
	e.FileInfo, err = s.FS.Stat(e.path)
	return e, err
}

// each calls use for whatever the patterns match. A pattern that matches nothing is an error.
func (s *shell) each(patterns []string, use func(entry) error) error {
	for _, pattern := range patterns {
		paths, err := s.Glob(pattern)
		if err != nil {
			return err
		}
		if len(paths) == 0 {
			return fmt.Errorf("%s: %w", pattern, fs.ErrNotExist)
		}
		for _, path := range paths {
			if strings.HasPrefix(pattern, "file:") {
				path = "file://" + path
			} else if warehouse.IsRemote(path) {
				path = warehouse.Respell(path, pattern)
			}
			e, err := s.entry(path)
			if err == nil {
				err = use(e)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// children lists a folder, without what statements may not reach. A file has none.
func (s *shell) children(folder entry) ([]entry, error) {
	if !folder.IsDir() {
		return nil, nil
	}
	if err := context.Cause(s.ctx); err != nil {
		return nil, err
	}
	names, err := s.FS.ReadDir(folder.path)
	var children []entry
	for _, name := range names {
		child, err := s.child(folder, name)
		if err == nil && !strings.HasPrefix(name.Name(), warehouse.StagingPrefix) {
			children = append(children, child)
		} else if err != nil && !hiveerr.Is(err, hiveerr.PathNotAllowed) && !warehouse.IsMissing(err) {
			return nil, err
		}
	}
	return children, err
}

// child asks a remote store for nothing that its listing has told.
func (s *shell) child(folder entry, listed fs.DirEntry) (e entry, err error) {
	shown := strings.TrimSuffix(folder.shown, "/") + "/" + listed.Name()
	if !warehouse.IsRemote(folder.path) {
		return s.entry(shown)
	}
	if e.path, err = s.Resolve(shown); err == nil {
		e.shown, e.own = shown, e.path
		e.FileInfo, err = listed.Info()
	}
	return e, err
}

// walk calls use for an entry and all under it, folders first. It does not enter a link to a folder.
func (s *shell) walk(e entry, use func(entry) error) error {
	if err := use(e); err != nil {
		return err
	}
	children, err := s.children(e)
	for _, child := range children {
		if err == nil && child.own != child.path {
			err = use(child)
		} else if err == nil {
			err = s.walk(child, use)
		}
	}
	return err
}
