package function

import (
	"crypto/sha256"
	"crypto/sha512"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/javaformat"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "mask", Bind: bindMask(nil),
			Doc: "mask(x[, upper, lower, digit, other, number, day, month, year]) hides the letters and digits of text, the digits of an integer or the parts of a date. An option of -1 keeps its kind.",
		},
		Func{
			Name: "mask_first_n", Bind: bindMask(func(n, _ int) (int, int) { return 0, n }),
			Doc: "mask_first_n(x[, n, ...]) masks the first n characters or digits, by default 4. It takes mask's options after n.",
		},
		Func{
			Name: "mask_last_n", Bind: bindMask(func(n, size int) (int, int) { return size - n, size }),
			Doc: "mask_last_n(x[, n, ...]) masks the last n characters or digits, by default 4. It takes mask's options after n.",
		},
		Func{
			Name: "mask_show_first_n", Bind: bindMask(func(n, size int) (int, int) { return n, size }),
			Doc: "mask_show_first_n(x[, n, ...]) masks all but the first n characters or digits, by default 4. It takes mask's options after n.",
		},
		Func{
			Name: "mask_show_last_n", Bind: bindMask(func(n, size int) (int, int) { return 0, size - n }),
			Doc: "mask_show_last_n(x[, n, ...]) masks all but the last n characters or digits, by default 4. It takes mask's options after n.",
		},
		Func{
			Name: "mask_hash", Bind: maskSignature.then(bindMaskHash),
			Doc: "mask_hash(s) is the SHA-256 digest of text, or its SHA-512 if hive.masking.algo says so. Other types give NULL.",
		},
	)
}

var maskSignature = takes(primitiveParam, anyParam).optional(1).repeating()

// unmasked is the option that leaves a kind of character, or a part of a date, as it is.
const unmasked = -1

type masker struct {
	// span gives the places, from and up to, that are masked in a value of the size. It is nil for all of them.
	span                                                 func(n, size int) (from, to int)
	n                                                    int
	upper, lower, digit, other, number, day, month, year int
}

// maskedType is the type with its parameters at their defaults.
func maskedType(t types.T) types.T {
	switch t.Kind {
	case types.KindChar:
		return types.Char(types.MaxCharLength)
	case types.KindVarchar:
		return types.Varchar(types.MaxVarcharLength)
	case types.KindDecimal:
		return types.Decimal(types.MaxPrecision, 18)
	default:
		return t
	}
}

func bindMask(span func(n, size int) (int, int)) func(*Call) (Binding, error) {
	return maskSignature.then(func(c *Call) (Binding, error) {
		m := &masker{span, 4, 'X', 'x', 'n', unmasked, 1, 1, 0, 0}
		if err := m.readOptions(c); err != nil {
			return Binding{}, err
		}
		b := Binding{Result: maskedType(c.Args[0])}
		switch kind := b.Result.Kind; {
		case b.Result.IsText():
			b.Kernel = ofPaddedText(c.Args[0], buildingFrom(m.textMask()))
		case b.Result.IsInteger():
			b.Kernel = monadic(func(n int64) (int64, bool) { return convert.Wrap(m.integer(n), kind), true })
		case kind == types.KindDate:
			b.Kernel = monadic(m.date)
		default:
			return nullOf(b.Result), nil
		}
		masking := b.Kernel
		b.Kernel = func(args []*batch.Vector, out *batch.Vector) error { return masking(args[:1], out) }
		return b, nil
	})
}

// ofPaddedText shows a kernel its first argument as Java has it, which for a char is with its padding.
func ofPaddedText(t types.T, kernel Kernel) Kernel {
	if t.Kind != types.KindChar {
		return kernel
	}
	pad := building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
		return javaformat.AppendObject(dst, args[0], row, nil), nil
	})
	return func(args []*batch.Vector, out *batch.Vector) error {
		padded := batch.NewVector(types.String, out.Len)
		if err := pad(args[:1], padded); err != nil {
			return err
		}
		err := kernel([]*batch.Vector{padded}, out)
		for row, s := range out.Strings {
			out.Strings[row] = convert.FitText(s, out.Type)
		}
		return err
	}
}

// readOptions takes the constant options. Like Hive, it keeps the default of any other.
func (m *masker) readOptions(c *Call) error {
	options := []*int{&m.n, &m.upper, &m.lower, &m.digit, &m.other, &m.number, &m.day, &m.month, &m.year}
	if m.span == nil {
		options = options[1:]
	}
	for i, option := range options {
		isCharacter := option == &m.upper || option == &m.lower || option == &m.digit || option == &m.other
		text, _ := c.literalText(i + 1)
		if n, ok := c.literalInt(i + 1); ok {
			*option = int(int32(n))
		} else if text != "" && isCharacter {
			*option = int([]rune(text)[0])
		} else if text != "" {
			var err error
			if *option, err = strconv.Atoi(text); err != nil {
				return wrongArguments("argument %d of %s must be an integer, got %q", i+2, c.Name, text)
			}
		}
	}
	m.n = max(m.n, 0)
	if m.number < 0 || m.number > 9 {
		m.number = 1
	}
	if m.day != unmasked && (m.day < 1 || m.day > 31) {
		m.day = 1
	}
	if m.month < unmasked || m.month > 11 {
		m.month = 0
	}
	return nil
}

func (m *masker) places(size int) (from, to int) {
	if m.span == nil {
		return 0, size
	}
	return m.span(m.n, size)
}

func (m *masker) textMask() func(dst []byte, s string) []byte {
	var ascii [utf8.RuneSelf]rune
	for r := range ascii {
		ascii[r] = m.character(rune(r))
	}
	return func(dst []byte, s string) []byte {
		from, to := m.places(utf8.RuneCountInString(s))
		place := 0
		for _, r := range s {
			switch {
			case place < from || place >= to:
			case r < utf8.RuneSelf:
				r = ascii[r]
			default:
				r = m.character(r)
			}
			dst = utf8.AppendRune(dst, r)
			place++
		}
		return dst
	}
}

func (m *masker) character(r rune) rune {
	option := m.other
	switch {
	case unicode.IsUpper(r):
		option = m.upper
	case unicode.IsLower(r):
		option = m.lower
	case unicode.IsDigit(r):
		option = m.digit
	}
	return rune(maskPart(option, int(r)))
}

func maskPart(option, original int) int {
	if option == unmasked {
		return original
	}
	return option
}

func (m *masker) integer(n int64) int64 {
	var buffer [20]byte
	digits, sign := strconv.AppendInt(buffer[:0], n, 10), int64(1)
	if n < 0 {
		digits, sign = digits[1:], -1
	}
	from, to := m.places(len(digits))
	var masked int64
	for place, digit := range digits {
		if digit -= '0'; place >= from && place < to {
			digit = byte(m.number)
		}
		masked = masked*10 + int64(digit)
	}
	return sign * masked
}

func (m *masker) date(days int64) (int64, bool) {
	year, month, day := convert.Civil(days)
	year, month, day = maskPart(m.year, year), maskPart(m.month, month-1)+1, maskPart(m.day, day)
	return convert.Days(year, month, day), year >= 0 && year <= 9999 && day <= convert.DaysInMonth(year, month)
}

func bindMaskHash(c *Call) (Binding, error) {
	switch result := maskedType(c.Args[0]); {
	case !result.IsText():
		return nullOf(result), nil
	case settings.MaskingAlgorithm.Get(c.Settings) == "sha512":
		return Binding{Result: result, Kernel: ofPaddedText(c.Args[0], digestKernel(sha512.New))}, nil
	default:
		return Binding{Result: result, Kernel: ofPaddedText(c.Args[0], digestKernel(sha256.New))}, nil
	}
}
