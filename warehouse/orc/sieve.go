package orc

import (
	"io"
	"slices"
	"sync/atomic"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/format"
)

// A sieve reads the predicates' columns ahead of the rest, to skip the row groups that have no matching row although
// their statistics allow one. It is given up for a file in which most groups have one.
type sieve struct {
	scan       *scan
	predicates []format.Predicate // of the scan's columns, by position
	lead       atomic.Int64       // groups with a match, less those without
}

// newSieve returns nil where there is nothing to gain.
func (f *Format) newSieve(tail *Tail, request format.Request) *sieve {
	s := &sieve{}
	var columns []int
	for _, p := range request.Predicates {
		if !p.IsQuick() {
			continue
		}
		if !slices.Contains(columns, p.Column) {
			columns = append(columns, p.Column)
		}
		p.Column = slices.Index(columns, p.Column)
		s.predicates = append(s.predicates, p)
	}
	if len(columns) == 0 || 2*len(columns) > len(request.Columns) || tail.stride == 0 {
		return nil
	}
	var err error
	if s.scan, err = f.newScan(tail, format.Request{Columns: columns}); err != nil {
		return nil
	}
	return s
}

func (s *sieve) pays() bool { return s.lead.Load() < 2 }

// sift returns the groups of the ranges that may have a matching row.
func (s *sieve) sift(file io.ReaderAt, info stripeInfo, ranges []rowRange) (_ []rowRange, err error) {
	if s == nil || !s.pays() || len(ranges) == 0 {
		return ranges, nil
	}
	r, err := s.scan.open(file, info, ranges[0])
	if err != nil {
		return nil, err
	}
	defer r.Close()
	kept := groupsThat(ranges, r.stride, func(group rowRange) bool {
		if err != nil || !s.pays() {
			return true
		}
		for r.ranges = []rowRange{group}; ; {
			b, failure := r.Next()
			switch {
			case failure == io.EOF: //nolint:errorlint // A wrapped EOF is a damaged file.
				s.lead.Add(-1)
				return false
			case failure != nil || s.matches(b):
				err = failure
				s.lead.Add(1)
				return true
			}
		}
	})
	return kept, err
}

func (s *sieve) matches(b *batch.Batch) bool {
	var rows [batch.MaxRows]int
	var passed [batch.MaxRows]int
	for i, p := range s.predicates {
		some := false
		for _, row := range p.Matches(rows[:0], b.Columns[p.Column]) {
			passed[row]++
			some = some || passed[row] > i
		}
		if !some {
			return false
		}
	}
	return true
}
