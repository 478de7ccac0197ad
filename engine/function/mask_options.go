package function

// MaskOptions are what a call of mask or one of its like puts in place of each kind of character, digit and part of a date.
type MaskOptions struct{ N, Upper, Lower, Digit, Other, Number, Day, Month, Year int }

// Unmasked is the option that leaves its kind as it is.
const Unmasked = unmasked

// MaskOptionsOf reads the options of a call that has been bound.
func MaskOptionsOf(c *Call) (MaskOptions, error) {
	m := &masker{nil, 4, 'X', 'x', 'n', unmasked, 1, 1, 0, 0}
	if c.Name != "mask" {
		m.span = func(n, size int) (int, int) { return n, size }
	}
	err := m.readOptions(c)
	return MaskOptions{m.n, m.upper, m.lower, m.digit, m.other, m.number, m.day, m.month, m.year}, err
}
