package acid

import "slices"

// A Snapshot says which writes to a table, and which compactions of it, a reader sees.
type Snapshot struct {
	// LastWrite is the newest write that had begun. Of those up to it, Open had not committed, and Aborted never
	// will. Both are in order.
	LastWrite     int64
	Open, Aborted []int64

	// LastTransaction and OpenTransactions say the same of transactions.
	LastTransaction  int64
	OpenTransactions []int64
}

// Sees reports whether a write is part of the snapshot.
func (s Snapshot) Sees(write int64) bool { return s.unseen(write, write) == 0 }

// unseen counts the writes of a range that are not part of the snapshot.
func (s Snapshot) unseen(first, last int64) int64 {
	return max(0, last-max(s.LastWrite, first-1)) + countBetween(s.Open, first, last) + countBetween(s.Aborted, first, last)
}

func countBetween(sorted []int64, first, last int64) int64 {
	from, _ := slices.BinarySearch(sorted, first)
	to, _ := slices.BinarySearch(sorted, last+1)
	return int64(to - from)
}

// Settled returns the snapshot without the writes that follow an open one: what a compaction may merge.
func (s Snapshot) Settled() Snapshot {
	if len(s.Open) > 0 {
		s.LastWrite, s.Open = s.Open[0]-1, nil
		s.Aborted = s.Aborted[:countBetween(s.Aborted, 0, s.LastWrite)]
	}
	return s
}

// admits reports whether a reader may use a folder.
func (s Snapshot) admits(f Folder) bool {
	switch {
	case f.Compaction > s.LastTransaction || slices.Contains(s.OpenTransactions, f.Compaction):
		return false
	case f.Kind != Base:
		return s.unseen(f.Min, f.Max) <= f.Max-f.Min
	case f.Compaction > 0:
		return f.Max <= s.Settled().LastWrite
	}
	return s.Sees(f.Max)
}

// isAborted reports whether no write of a folder will ever be seen.
func (s Snapshot) isAborted(f Folder) bool {
	return f.Kind != Base && countBetween(s.Aborted, f.Min, f.Max) > f.Max-f.Min
}
