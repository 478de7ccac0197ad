package orc

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A Writer writes one file. It holds a stripe in memory, encoded but not compressed.
type Writer struct {
	// Metadata goes into the footer. It may be changed until Finish.
	Metadata map[string][]byte

	options
	out      *bufio.Writer
	offset   int64
	typeList []message
	columns  []*columnWriter
	rows     []int
	events   *eventLog // nil for a plain file

	stripeRows, fileRows int64
	zoneOffset           int64 // of the stripe's zone, in seconds
	stripes              message
	stripeStatistics     message
}

type options struct {
	compression
	codec               int64
	stripeSize, stride  int64
	indexed, version2   bool
	dictionaryThreshold float64
	bloomColumns        string
	bloomErrorRate      float64
}

const defaultStride = 10_000

func readOptions(layout format.Layout) (o options, err error) {
	var errs [9]error
	var name, version string
	var chunkSize int64
	name, errs[0] = option(layout, settings.ORCCompression, "hive.exec.orc.default.compress")
	chunkSize, errs[1] = option(layout, settings.ORCChunkSize, "hive.exec.orc.default.buffer.size")
	o.stripeSize, errs[2] = option(layout, settings.ORCStripeSize, "hive.exec.orc.default.stripe.size")
	o.stride, errs[3] = option(layout, settings.ORCStride, "hive.exec.orc.default.row.index.stride")
	o.indexed, errs[4] = option(layout, settings.ORCCreateIndex, "")
	version, errs[5] = option(layout, settings.ORCVersion, "hive.exec.orc.write.format")
	o.dictionaryThreshold, errs[6] = option(layout, settings.ORCDictionaryThreshold, "hive.exec.orc.dictionary.key.size.threshold")
	o.bloomColumns, errs[7] = option(layout, settings.ORCBloomColumns, "")
	o.bloomErrorRate, errs[8] = option(layout, settings.ORCBloomErrorRate, "")
	if o.indexed = o.indexed && o.stride > 0; !o.indexed {
		o.stride = defaultStride
	}
	o.version2 = version != "0.11"
	o.chunkSize = int(max(min(chunkSize, maxChunkSize), 64))
	for i, c := range compressions {
		if c.name == name {
			o.codec, o.block = int64(i), c.block
		}
	}
	if o.block != nil && o.block.Compress == nil {
		return o, hiveerr.Unsupported("Writing ORC with %s", name)
	}
	return o, errors.Join(errs[:]...)
}

// NewWriter implements format.Format. The writer is a *Writer.
func (f *Format) NewWriter(out io.Writer) (format.Writer, error) {
	o, err := readOptions(f.layout)
	if err != nil {
		return nil, err
	}
	w := &Writer{Metadata: map[string][]byte{}, options: o, out: bufio.NewWriter(out)}
	row, named, firstNamed := types.Struct(f.layout.Columns...), f.layout.Columns, 1
	if f.events {
		w.events, row, named, firstNamed = &eventLog{}, nestEvents(named), named[EventColumns:], EventColumns+2
	}
	if w.typeList, err = appendTypes(nil, row); err != nil {
		return nil, err
	}
	w.addColumn(row)
	w.addBloomFilters(named, firstNamed)
	w.emit([]byte(magic))
	return w, nil
}

// addBloomFilters gives filters to those of the fields that the options name. The first field is the column id.
func (w *Writer) addBloomFilters(fields []types.Field, id int) {
	names := strings.Split(w.bloomColumns, ",")
	for _, f := range fields {
		named := slices.ContainsFunc(names, func(name string) bool { return name == "*" || strings.EqualFold(strings.TrimSpace(name), f.Name) })
		if named && w.indexed && hasBloomHash(f.Type.Kind) {
			const leastRate, mostEntries = 1e-9, 1 << 20
			w.columns[id].bloom = newBloomFilter(min(w.stride, mostEntries), max(w.bloomErrorRate, leastRate))
		}
		id += columnCount(f.Type)
	}
}

func columnCount(t types.T) int {
	count := 1
	for _, f := range t.Fields {
		count += columnCount(f.Type)
	}
	return count
}

// emit writes to the file. An error stays in out until it is flushed.
func (w *Writer) emit(chunks ...[]byte) (size int64) {
	for _, chunk := range chunks {
		_, _ = w.out.Write(chunk)
		size += int64(len(chunk))
	}
	w.offset += size
	return size
}

// Write implements format.Writer.
func (w *Writer) Write(b *batch.Batch) error {
	row, err := &batch.Vector{Children: b.Columns}, w.avoidLostSecond(b)
	if w.events != nil && err == nil {
		row, err = w.events.nest(b)
	}
	if err != nil {
		return err
	}
	for done := 0; done < b.Len; {
		inGroup := w.stripeRows % w.stride
		if inGroup == 0 {
			w.each((*columnWriter).startGroup)
		}
		w.rows = resize(w.rows, min(b.Len-done, int(w.stride-inGroup), batch.MaxRows))
		for i := range w.rows {
			w.rows[i] = done + i
		}
		w.columns[0].write(row, w.rows)
		done, w.stripeRows = done+len(w.rows), w.stripeRows+int64(len(w.rows))
		if w.events != nil {
			w.events.reach(b, done-1)
		}
		if w.stripeRows%w.stride == 0 {
			w.each((*columnWriter).endGroup)
		}
		if w.Buffered() >= w.stripeSize {
			if err := w.EndStripe(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Writer) each(do func(*columnWriter)) {
	for _, c := range w.columns {
		do(c)
	}
}

// avoidLostSecond starts a stripe in another time zone if the batch needs one. The encoding cannot tell the last
// second before 1970 in UTC from the first after it, and which timestamps fall in that second depends on the zone.
func (w *Writer) avoidLostSecond(b *batch.Batch) error {
	const hour, mostHours = 3600, 12
	for tries, offset := 0, w.zoneOffset; tries <= mostHours; tries, offset = tries+1, (offset+hour)%((mostHours+1)*hour) {
		if slices.ContainsFunc(b.Columns, func(v *batch.Vector) bool { return holdsFractionOf(v, offset-1) }) {
			continue
		}
		var err error
		if offset != w.zoneOffset {
			err, w.zoneOffset = w.EndStripe(), offset
		}
		return err
	}
	return hiveerr.UnwritableValue.New("the value would not read back: ORC cannot hold these timestamps of 1970-01-01 in one stripe")
}

func holdsFractionOf(v *batch.Vector, second int64) bool {
	return v.Type.Kind == types.KindTimestamp &&
		slices.ContainsFunc(v.Times, func(t batch.Time) bool { return t.Seconds == second && t.Nanos >= nanosPerMilli }) ||
		slices.ContainsFunc(v.Children, func(child *batch.Vector) bool { return holdsFractionOf(child, second) })
}

func (w *Writer) zoneName() string {
	if w.zoneOffset == 0 {
		return "UTC"
	}
	return fmt.Sprintf("Etc/GMT-%d", w.zoneOffset/3600) // These names count hours to the west.
}

// Buffered implements format.Writer.
func (w *Writer) Buffered() (size int64) {
	for _, c := range w.columns {
		size += int64(c.size())
	}
	return size
}

// EndStripe writes out the rows that the writer holds.
func (w *Writer) EndStripe() error {
	if w.stripeRows == 0 {
		return nil
	}
	if w.stripeRows%w.stride != 0 {
		w.each((*columnWriter).endGroup)
	}
	if w.events != nil {
		w.events.endStripe()
	}
	data, indexes := make([][]*outStream, len(w.columns)), make([][]*outStream, len(w.columns))
	var footer, encodings, statistics message
	for id, c := range w.columns {
		finished := c.finishStripe()
		data[id], encodings = finished.streams, encodings.bytes(stripeEncodings, finished.encoding)
		statistics = statistics.bytes(onlyField, finished.statistics.encode(c.t))
	}
	dataErr := w.compress(slices.Concat(data...)...)
	for id, c := range w.columns {
		if index := c.finishIndex(data[id]); w.indexed {
			indexes[id] = index
		}
	}
	if err := cmp.Or(dataErr, w.compress(slices.Concat(indexes...)...)); err != nil {
		return err
	}
	info := message{}.count(stripeOffset, w.offset)
	info = info.count(stripeIndexSize, w.emitStreams(indexes, &footer))
	info = info.count(stripeDataSize, w.emitStreams(data, &footer))
	size, err := w.emitMessage(append(footer, encodings...).text(stripeZone, w.zoneName()))
	w.stripes = w.stripes.bytes(footerStripes, info.count(stripeFooterSize, size).count(stripeRows, w.stripeRows))
	w.stripeStatistics = w.stripeStatistics.bytes(onlyField, statistics)
	w.fileRows, w.stripeRows = w.fileRows+w.stripeRows, 0
	return cmp.Or(err, w.out.Flush())
}

// emitStreams writes the streams of each column, and lists them in the stripe's footer.
func (w *Writer) emitStreams(columns [][]*outStream, footer *message) (total int64) {
	for id, streams := range columns {
		for _, s := range streams {
			size := w.emit(s.chunks...)
			*footer = footer.bytes(stripeStreams, message{}.count(streamKindField, int64(s.kind)).count(streamColumn, int64(id)).count(streamSize, size))
			total += size
		}
	}
	return total
}

func (w *Writer) emitMessage(m message) (int64, error) {
	s := &outStream{data: m}
	err := w.compress(s)
	return w.emit(s.chunks...), err
}

// Finish implements format.Writer.
func (w *Writer) Finish() error {
	if err := w.EndStripe(); err != nil {
		return err
	}
	if w.events != nil {
		w.events.describe(w.Metadata)
	}
	footer := w.footer()
	metadataSize, metadataErr := w.emitMessage(w.stripeStatistics)
	footerSize, footerErr := w.emitMessage(footer)
	minor := int64(11)
	if w.version2 {
		minor = 12
	}
	postscript := message{}.count(postscriptFooterSize, footerSize).count(postscriptCompression, w.codec).
		count(postscriptChunkSize, int64(w.step())).counts(postscriptVersion, 0, minor).count(postscriptMetadataSize, metadataSize).
		count(postscriptWriterVersion, currentWriterVersion).text(postscriptMagic, magic)
	w.emit(postscript, []byte{byte(len(postscript))})
	return cmp.Or(metadataErr, footerErr, w.out.Flush())
}

func (w *Writer) footer() message {
	footer := append(message{}.count(footerHeaderSize, int64(len(magic))).count(footerContentSize, w.offset), w.stripes...)
	for _, t := range w.typeList {
		footer = footer.bytes(footerTypes, t)
	}
	for _, name := range slices.Sorted(maps.Keys(w.Metadata)) {
		footer = footer.bytes(footerMetadata, message{}.text(itemName, name).bytes(itemValue, w.Metadata[name]))
	}
	footer = footer.count(footerRows, w.fileRows)
	for _, c := range w.columns {
		footer = footer.bytes(footerStatistics, c.file.encode(c.t))
	}
	stride := int64(0)
	if w.indexed {
		stride = w.stride
	}
	return footer.count(footerStride, stride).count(footerCalendar, prolepticCalendar).text(footerSoftware, "(Skep)")
}
