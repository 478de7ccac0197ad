package orc

import (
	"bytes"
	"io"
	"sync"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/codec"
	"github.com/skepdb/skep/warehouse/format"
)

// A Tail is what the end of a file says about the rest. It is shared, and never changed.
type Tail struct {
	Rows     int64
	Metadata map[string][]byte // the writer's own

	compression
	root             *node
	columns          int
	stripes          []stripeInfo
	stride           int64 // rows in a group; 0 if there are no indexes
	statistics       []message
	stripeStatistics [][]message
	byJava           bool
	writerVersion    int64
	calendar         int64
	weight           int // in the cache
}

// Type returns the type of the file's rows.
func (t *Tail) Type() types.T { return t.root.T }

type stripeInfo struct{ offset, indexSize, dataSize, footerSize, firstRow, rows int64 }

// A compression is a file's codec, or none if block is nil.
type compression struct {
	block     *codec.Block
	chunkSize int // the most that a chunk expands to
}

// compressions is indexed by PostScript.compression.
var compressions = []struct {
	name  string
	block *codec.Block
}{{"NONE", nil}, {"ZLIB", &codec.Deflate}, {"SNAPPY", &codec.Snappy}, {"LZO", &codec.LZO}, {"LZ4", &codec.LZ4}, {"ZSTD", &codec.Zstd}}

const (
	defaultChunkSize = 256 << 10
	maxChunkSize     = 1<<23 - 1 // A chunk's header has 23 bits for its size.
	tailGuess        = 16 << 10
)

// ReadTail returns the tail of a file, from a cache if the file has not changed.
func ReadTail(file format.File) (*Tail, error) {
	key := tailKey{file.Path, file.Size, file.ModTime.UnixNano(), file.Inode}
	if tail := tails.get(key); tail != nil {
		return tail, nil
	}
	tail := &Tail{Metadata: map[string][]byte{}, byJava: true}
	if err := file.Inspect(func(c format.Content) error { return tail.read(c, file.Size) }); err != nil {
		return nil, err
	}
	if !file.ModTime.IsZero() {
		tails.put(key, tail)
	}
	return tail, nil
}

func (t *Tail) read(file io.ReaderAt, size int64) error {
	last := make([]byte, min(size, tailGuess))
	if _, err := io.ReadFull(io.NewSectionReader(file, size-int64(len(last)), size), last); err != nil {
		return err
	}
	if len(last) <= len(magic) || int(last[len(last)-1]) >= len(last) {
		return malformed("Invalid postscript")
	}
	postscript := last[len(last)-1-int(last[len(last)-1]) : len(last)-1]
	if !bytes.HasSuffix(postscript, []byte(magic)) && !startsWithMagic(file) { // Hive 0.11 has it only at the start.
		return malformed("Invalid postscript")
	}
	footerSize, metadataSize, err := t.parsePostscript(postscript)
	if err != nil {
		return err
	}
	footerStart := size - 1 - int64(len(postscript)) - footerSize
	if footerStart-metadataSize < 0 {
		return malformed("its footer is larger than the file")
	}
	footer, err := t.readAll(file, footerStart, footerSize)
	if err != nil {
		return err
	}
	metadata, err := t.readAll(file, footerStart-metadataSize, metadataSize)
	if err != nil {
		return err
	}
	for _, stripe := range metadata.repeated(onlyField, &err) {
		t.stripeStatistics = append(t.stripeStatistics, stripe.repeated(onlyField, &err))
	}
	if err != nil {
		return err
	}
	t.weight = 1024 + 4*(len(footer)+len(metadata))
	return t.parseFooter(footer, footerStart)
}

func startsWithMagic(file io.ReaderAt) bool {
	head := make([]byte, len(magic))
	n, _ := file.ReadAt(head, 0)
	return string(head[:n]) == magic
}

func (t *Tail) parsePostscript(postscript message) (footerSize, metadataSize int64, err error) {
	var kind int64
	var version []int64
	chunkSize := int64(defaultChunkSize)
	for id, f := range postscript.fields(&err) {
		switch id {
		case postscriptFooterSize:
			footerSize = f.count()
		case postscriptCompression:
			kind = f.count()
		case postscriptChunkSize:
			chunkSize = f.count()
		case postscriptVersion:
			version = f.appendCounts(version)
		case postscriptMetadataSize:
			metadataSize = f.count()
		case postscriptWriterVersion:
			t.writerVersion = f.count()
		}
	}
	switch {
	case err != nil || kind != 0 && chunkSize > 8*maxChunkSize:
		return 0, 0, malformed("Invalid postscript")
	case len(version) > 1 && version[0] != 0:
		return 0, 0, hiveerr.Unsupported("ORC file version %d.%d", version[0], version[1])
	case kind >= int64(len(compressions)):
		return 0, 0, hiveerr.Unsupported("The ORC codec number %d", kind)
	}
	t.compression = compression{compressions[kind].block, int(chunkSize)}
	return footerSize, metadataSize, nil
}

func (t *Tail) parseFooter(footer message, contentSize int64) (err error) {
	var typeList []message
	for id, f := range footer.fields(&err) {
		switch id {
		case footerStripes:
			t.addStripe(f.bytes, contentSize, &err)
		case footerTypes:
			typeList = append(typeList, f.bytes)
		case footerMetadata:
			names, values := f.bytes.repeated(itemName, &err), f.bytes.repeated(itemValue, &err)
			if len(names) == 1 && len(values) == 1 {
				t.Metadata[string(names[0])] = values[0]
			}
		case footerStatistics:
			t.statistics = append(t.statistics, f.bytes)
		case footerStride:
			t.stride = f.count()
		case footerWriter:
			t.byJava = f.number == 0
		case footerEncryption:
			err = hiveerr.Unsupported("ORC column encryption")
		case footerCalendar:
			t.calendar = f.count()
		}
	}
	if err != nil {
		return err
	}
	if len(t.stripeStatistics) != len(t.stripes) {
		t.stripeStatistics = nil
	}
	t.columns = len(typeList)
	t.root, err = parseSchema(typeList)
	return err
}

func (t *Tail) addStripe(m message, contentSize int64, err *error) {
	s := stripeInfo{firstRow: t.Rows}
	for id, f := range m.fields(err) {
		switch id {
		case stripeOffset:
			s.offset = f.count()
		case stripeIndexSize:
			s.indexSize = f.count()
		case stripeDataSize:
			s.dataSize = f.count()
		case stripeFooterSize:
			s.footerSize = f.count()
		case stripeRows:
			s.rows = f.count()
		}
	}
	if s.offset+s.indexSize+s.dataSize+s.footerSize > contentSize || t.Rows+s.rows >= maxCount {
		*err = malformed("a stripe lies outside the file")
		return
	}
	t.stripes, t.Rows = append(t.stripes, s), t.Rows+s.rows
}

type tailKey struct {
	path           string
	size, modified int64
	inode          uint64
}

// A tailCache holds about maxCachedBytes of tails, and forgets them at random.
type tailCache struct {
	mu     sync.Mutex
	tails  map[tailKey]*Tail
	weight int
}

const maxCachedBytes = 32 << 20

var tails = tailCache{tails: map[tailKey]*Tail{}}

func (c *tailCache) get(key tailKey) *Tail {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tails[key]
}

func (c *tailCache) put(key tailKey, tail *Tail) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tails[key] != nil {
		return
	}
	c.tails[key] = tail
	c.weight += tail.weight
	for key, tail := range c.tails {
		if c.weight <= maxCachedBytes {
			break
		}
		c.weight -= tail.weight
		delete(c.tails, key)
	}
}
