package usercode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/usercode/child"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/text"
)

// A script is a TRANSFORM's command, ready to run any number of times.
type script struct {
	*Statement
	spec          child.Spec
	input, output *text.Format
	columns       format.Request
}

// Script implements function.Host.
func (s *Statement) Script(t *syntax.Transform, in, out []types.Field) (function.Stream, error) {
	if err := cmp.Or(s.runtime.permit("TRANSFORM"), s.catalog.Subject().RequireAdmin("TRANSFORM")); err != nil {
		return nil, err
	}
	args := splitCommand(t.Command)
	if len(args) == 0 {
		return nil, hiveerr.Semantic("The command of a TRANSFORM is empty")
	}
	sc := &script{Statement: s, spec: child.Spec{
		Name: fmt.Sprintf("The script '%.200s'", t.Command), Args: append(splitCommand(settings.ScriptWrapper.Get(s.settings)), args...),
		Env: s.scriptEnvironment(), Memory: settings.UserCodeMemory.Get(s.runtime.server),
	}}
	for i := range out {
		sc.columns.Columns = append(sc.columns.Columns, i)
	}
	var err error
	sc.input, sc.output, err = s.scriptFormats(t, in, out)
	return sc.stream, err
}

var (
	commandWord  = regexp.MustCompile(`'([^']*)'?|"([^"]*)"?|([^ '"]+)`)
	notInEnvName = regexp.MustCompile(`[^0-9A-Za-z]`)
)

// splitCommand cuts a command as Hive does, with no shell: at spaces and at quotes, dropping empty words.
func splitCommand(command string) (words []string) {
	for _, match := range commandWord.FindAllStringSubmatch(command, -1) {
		if word := match[1] + match[2] + match[3]; word != "" {
			words = append(words, word)
		}
	}
	return words
}

// maxEnvValue is where Hive cuts a setting for a script, since the system bounds the environment.
const maxEnvValue = 20 << 10

func (s *Statement) scriptEnvironment() (env []string) {
	variables := s.changedSettings()
	variables[settings.ScriptIDVariable.Get(s.settings)] = fmt.Sprint("SCR_", s.scripts.Add(1))
	hidden := settings.ScriptHiddenSettings.Get(s.settings)
	for name, value := range variables {
		if !slices.Contains(hidden, name) && !strings.Contains(value, "\x00") {
			env = append(env, notInEnvName.ReplaceAllString(name, "_")+"="+value[:min(len(value), maxEnvValue)])
		}
	}
	return env
}

// stream is a function.Stream. As in Hive, a script that would get no rows is not run.
func (sc *script) stream(ctx context.Context, input batch.Reader, _ int) (batch.Reader, error) {
	first, err := input.Next()
	if err == io.EOF { //nolint:errorlint // A reader never wraps it.
		return input, nil
	}
	run := &scriptRun{script: sc, ctx: ctx, fed: make(chan error, 1)}
	if err == nil {
		err = run.start()
	}
	if err != nil {
		return nil, errors.Join(err, input.Close(), os.RemoveAll(run.dir))
	}
	run.feeding.Go(func() { run.fed <- run.feed(first, input) })
	return run, nil
}
