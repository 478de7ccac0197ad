package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
)

func folderInfo(name string) *warehouse.Info {
	return &warehouse.Info{Base: name, Permissions: fs.ModeDir | 0o777, Time: time.Unix(0, 0)}
}

func objectInfo(name string, size *int64, modified *time.Time, tag *string) *warehouse.Info {
	return &warehouse.Info{Base: name, Bytes: aws.ToInt64(size), Permissions: 0o666, Time: aws.ToTime(modified).Local(), Version: aws.ToString(tag)}
}

// Stat looks for an object, and then for a folder.
func (b *Bucket) Stat(name string) (*warehouse.Info, error) {
	if name == "/" {
		return folderInfo(name), nil
	}
	if info, err := b.head(name); !errors.Is(err, fs.ErrNotExist) {
		return info, err
	}
	found := false
	err := b.list(&api.ListObjectsV2Input{Prefix: prefixOf(name), Delimiter: aws.String("/"), MaxKeys: aws.Int32(1)}, func(*warehouse.Info) bool {
		found = true
		return false
	})
	if err == nil && !found {
		err = fs.ErrNotExist
	}
	return folderInfo(path.Base(name)), err
}

func (b *Bucket) head(name string) (*warehouse.Info, error) {
	ctx, cancel := context.WithTimeout(b.ctx, lookUpTimeout)
	defer cancel()
	out, err := b.client.HeadObject(ctx, &api.HeadObjectInput{Bucket: b.name, Key: keyOf(name)})
	if err != nil {
		return nil, translate(err)
	}
	if strings.Contains(aws.ToString(out.ContentType), "directory") && aws.ToInt64(out.ContentLength) == 0 { // Some servers have real folders.
		return folderInfo(path.Base(name)), nil
	}
	return objectInfo(path.Base(name), out.ContentLength, out.LastModified, out.ETag), nil
}

// list calls visit with each object and common prefix, under its whole name, until that returns false.
func (b *Bucket) list(input *api.ListObjectsV2Input, visit func(*warehouse.Info) bool) error {
	input.Bucket, input.EncodingType = b.name, types.EncodingTypeUrl // XML cannot hold every character of a key.
	for pages := api.NewListObjectsV2Paginator(b.client, input); pages.HasMorePages(); {
		ctx, cancel := context.WithTimeout(b.ctx, lookUpTimeout)
		page, err := pages.NextPage(ctx)
		if cancel(); err != nil {
			if err = translate(err); errors.Is(err, fs.ErrNotExist) {
				return errors.New("the server has no such bucket")
			}
			return err
		}
		var infos []*warehouse.Info
		for _, o := range page.Contents {
			infos = append(infos, objectInfo(aws.ToString(o.Key), o.Size, o.LastModified, o.ETag))
		}
		for _, p := range page.CommonPrefixes {
			infos = append(infos, folderInfo(aws.ToString(p.Prefix)))
		}
		for _, info := range infos {
			if page.EncodingType == types.EncodingTypeUrl {
				if info.Base, err = url.QueryUnescape(info.Base); err != nil {
					return err
				}
			}
			if !strings.HasPrefix(info.Base, *input.Prefix) {
				return fmt.Errorf("the server lists %q under %q", info.Base, *input.Prefix)
			}
			if info.Base = "/" + info.Base; !visit(info) {
				return nil
			}
		}
	}
	return nil
}

// Objects lists everything under a folder.
func (b *Bucket) Objects(folder string) (objects []*warehouse.Info, err error) {
	err = b.list(&api.ListObjectsV2Input{Prefix: prefixOf(folder)}, func(info *warehouse.Info) bool {
		objects = append(objects, info)
		return true
	})
	return objects, err
}

// ReadDir lists a folder in order of name.
func (b *Bucket) ReadDir(name string) (entries []*warehouse.Info, err error) {
	prefix, found := prefixOf(name), name == "/"
	err = b.list(&api.ListObjectsV2Input{Prefix: prefix, Delimiter: aws.String("/")}, func(info *warehouse.Info) bool {
		base, isFolder := strings.CutSuffix(info.Base[1+len(*prefix):], "/")
		if info.Base, found = base, true; isFolder {
			info = folderInfo(base)
		}
		// No path can name the first three. The last is Amazon EMR's marker of a folder.
		if base != "" && base != "." && base != ".." && !strings.HasSuffix(base, warehouse.EMRMarker) {
			entries = append(entries, info)
		}
		return true
	})
	if err == nil && !found {
		err = fs.ErrNotExist
	}
	slices.SortStableFunc(entries, func(a, b *warehouse.Info) int { return strings.Compare(a.Base, b.Base) })
	return entries, err
}

// Open reads ranges of the version that was listed.
func (b *Bucket) Open(name string, info *warehouse.Info) format.Content {
	return &object{bucket: b, key: keyOf(name), tag: info.Version}
}

type object struct {
	bucket *Bucket
	key    *string
	tag    string
}

// ReadAt asks again for the rest of a body that breaks off, which the SDK does not.
func (o *object) ReadAt(p []byte, offset int64) (n int, err error) {
	b := o.bucket
	for attempt := 0; n < len(p) && attempt < b.attempts; attempt++ {
		first, last := offset+int64(n), offset+int64(len(p))-1
		input := &api.GetObjectInput{Bucket: b.name, Key: o.key, Range: aws.String(fmt.Sprintf("bytes=%d-%d", first, last))}
		if o.tag != "" {
			input.IfMatch = &o.tag
		}
		out, refused := b.client.GetObject(b.ctx, input)
		if refused != nil {
			return n, translate(refused)
		}
		if aws.ToInt64(out.ContentLength) > last-first+1 {
			return n, errors.Join(errors.New("the server ignores the range of a request"), out.Body.Close())
		}
		var read int
		read, err = io.ReadFull(out.Body, p[n:])
		n += read
		_ = out.Body.Close() // The read has said how it went.
	}
	if n < len(p) {
		return n, fmt.Errorf("the answer breaks off: %v", err) //nolint:errorlint // It must not pass for the end of the file.
	}
	return n, nil
}

func (o *object) Close() error { return nil }
