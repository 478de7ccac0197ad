package format

// A Counter is a Format whose files say how many rows they have.
type Counter interface {
	CountRows(File) (int64, error)
}
