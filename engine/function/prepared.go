package function

import (
	"strings"

	"github.com/skepdb/skep/batch"
)

// maxPreparedForms bounds how many forms of a varying argument are kept for one batch.
const maxPreparedForms = 64

// A prepared turns a text argument, such as a pattern, into the form that a kernel works with.
type prepared[F any] struct {
	arg     int
	prepare func(string) (F, error)
	// constant is set when the argument is: form and err are then its only outcome.
	constant bool
	form     F
	err      error
}

func prepareArg[F any](c *Call, arg int, prepare func(string) (F, error)) *prepared[F] {
	p := &prepared[F]{arg: arg, prepare: prepare}
	if text, ok := c.literalText(arg); ok {
		p.constant = true
		p.form, p.err = prepare(strings.Clone(text))
	}
	return p
}

// of returns the source of each row's form within one call of a kernel.
func (p *prepared[F]) of(args []*batch.Vector) func(row int) (F, error) {
	if p.constant {
		return func(int) (F, error) { return p.form, p.err }
	}
	forms := map[string]F{}
	return func(row int) (F, error) {
		text := args[p.arg].Strings[row]
		if form, ok := forms[text]; ok {
			return form, nil
		}
		form, err := p.prepare(text)
		if err == nil && len(forms) < maxPreparedForms {
			forms[text] = form
		}
		return form, err
	}
}

// byRow is the plain byRow for an f that also takes the row's form.
func (p *prepared[F]) byRow(f func(form F, args []*batch.Vector, out *batch.Vector, row int) error) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		formOf := p.of(args)
		return byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
			form, err := formOf(row)
			if err != nil {
				return err
			}
			return f(form, args, out, row)
		})(args, out)
	}
}

// building is the plain building for a build that also takes the row's form.
func (p *prepared[F]) building(build func(dst []byte, form F, args []*batch.Vector, row int) ([]byte, error)) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		formOf := p.of(args)
		return building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
			form, err := formOf(row)
			if err != nil {
				return nil, err
			}
			return build(dst, form, args, row)
		})(args, out)
	}
}
