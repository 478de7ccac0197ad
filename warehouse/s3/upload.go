package s3

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/warehouse"
)

const (
	maxParts = 10000
	// firstPartSize doubles every thousand parts, so that the largest object fits.
	firstPartSize = 8 << 20
	uploadsAtOnce = 3
	// copyPartSize is far below the 5 GB that one request may copy. Parts are copied side by side, and a copy in parts
	// that a crash interrupts can be aborted.
	copyPartSize = warehouse.MinPartSize
	copiesAtOnce = 8
)

// A multipart is an object on its way in parts.
type multipart struct {
	bucket  *Bucket
	key, id *string
	count   int32
	group   *errgroup.Group
	failed  context.Context

	mu    sync.Mutex
	parts []types.CompletedPart
}

func (b *Bucket) beginMultipart(key *string, atOnce int) (*multipart, error) {
	out, err := b.client.CreateMultipartUpload(b.ctx,
		&api.CreateMultipartUploadInput{Bucket: b.name, Key: key, ServerSideEncryption: b.encryption, SSEKMSKeyId: b.kmsKey})
	if err != nil {
		return nil, translate(err)
	}
	m := &multipart{bucket: b, key: key, id: out.UploadId}
	m.group, m.failed = errgroup.WithContext(b.ctx)
	m.group.SetLimit(atOnce)
	return m, nil
}

// add has send make the next part, and return its tag. The error is that of an earlier part.
func (m *multipart) add(send func(number *int32) (*string, error)) error {
	if m.failed.Err() != nil {
		return context.Cause(m.failed)
	}
	m.count++
	number := aws.Int32(m.count)
	m.group.Go(func() error {
		tag, err := send(number)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.parts = append(m.parts, types.CompletedPart{PartNumber: number, ETag: tag})
		return translate(err)
	})
	return nil
}

// end completes the object, or aborts it if a part failed or err is set.
func (m *multipart) end(err error) error {
	b := m.bucket
	if err = cmp.Or(m.group.Wait(), err); err == nil {
		slices.SortFunc(m.parts, func(a, b types.CompletedPart) int { return cmp.Compare(*a.PartNumber, *b.PartNumber) })
		_, err = b.client.CompleteMultipartUpload(b.ctx, &api.CompleteMultipartUploadInput{
			Bucket: b.name, Key: m.key, UploadId: m.id, MultipartUpload: &types.CompletedMultipartUpload{Parts: m.parts},
		})
		err = translate(err)
	}
	if err != nil {
		return errors.Join(err, b.abort(m.key, m.id))
	}
	return nil
}

func (b *Bucket) abort(key, id *string) error {
	_, err := b.client.AbortMultipartUpload(b.ctx, &api.AbortMultipartUploadInput{Bucket: b.name, Key: key, UploadId: id})
	if _, ended := errors.AsType[*types.NoSuchUpload](err); ended {
		return nil
	}
	return translate(err)
}

// AbortUploads ends the unfinished uploads under a folder whose names are picked.
func (b *Bucket) AbortUploads(folder string, picked func(name string) bool) error {
	input := &api.ListMultipartUploadsInput{Bucket: b.name, Prefix: prefixOf(folder)}
	for pages := api.NewListMultipartUploadsPaginator(b.client, input); pages.HasMorePages(); {
		page, err := pages.NextPage(b.ctx)
		if err != nil {
			return translate(err)
		}
		for _, u := range page.Uploads {
			if key := aws.ToString(u.Key); strings.HasPrefix(key, *input.Prefix) && picked("/"+key) {
				if err := b.abort(u.Key, u.UploadId); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *Bucket) put(key *string, data []byte, contentType string) error {
	_, err := b.client.PutObject(b.ctx, &api.PutObjectInput{
		Bucket: b.name, Key: key, Body: bytes.NewReader(data), ContentType: &contentType, ServerSideEncryption: b.encryption, SSEKMSKeyId: b.kmsKey,
	})
	return translate(err)
}

// Copy makes or replaces an object, or a marker, at one stroke.
func (b *Bucket) Copy(from, to string, size int64) error {
	if warehouse.IsMarker(to) {
		return b.put(keyOf(to), nil, "application/x-directory")
	}
	source := aws.String(strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(*b.name + from)))
	if size <= copyPartSize {
		_, err := b.client.CopyObject(b.ctx,
			&api.CopyObjectInput{Bucket: b.name, Key: keyOf(to), CopySource: source, ServerSideEncryption: b.encryption, SSEKMSKeyId: b.kmsKey})
		return translate(err)
	}
	original, err := b.head(from) // All parts must be of one version.
	if err != nil {
		return err
	}
	m, err := b.beginMultipart(keyOf(to), copiesAtOnce)
	if err != nil {
		return err
	}
	partSize := max(copyPartSize, original.Bytes/maxParts+1)
	for first := int64(0); first < original.Bytes && err == nil; first += partSize {
		err = m.add(func(number *int32) (*string, error) {
			out, err := b.client.UploadPartCopy(b.ctx, &api.UploadPartCopyInput{
				Bucket: b.name, Key: m.key, UploadId: m.id, PartNumber: number, CopySource: source, CopySourceIfMatch: &original.Version,
				CopySourceRange: aws.String(fmt.Sprintf("bytes=%d-%d", first, min(first+partSize, original.Bytes)-1)),
			})
			if err != nil || out.CopyPartResult == nil {
				return nil, cmp.Or(err, errors.New("the server does not name the part that it copied"))
			}
			return out.CopyPartResult.ETag, nil
		})
	}
	return m.end(err)
}

// Create starts an object, which appears when it is closed.
func (b *Bucket) Create(name string) (io.WriteCloser, error) {
	if err := b.checkFree(name); err != nil {
		return nil, err
	}
	return &upload{bucket: b, key: keyOf(name)}, nil
}

// checkFree takes for granted that the random name of what is staged is free.
func (b *Bucket) checkFree(name string) error {
	if warehouse.IsStaged(name) {
		return nil
	}
	_, err := b.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return cmp.Or(err, fs.ErrExist)
}

// An upload sends a small object in one request, and a large one in parts while it is written.
type upload struct {
	bucket *Bucket
	key    *string
	buffer []byte
	parts  *multipart
	err    error
}

func (u *upload) partSize() int {
	if u.parts == nil {
		return firstPartSize
	}
	return firstPartSize << (u.parts.count / 1000)
}

func (u *upload) Write(p []byte) (n int, err error) {
	for n < len(p) && u.err == nil {
		if len(u.buffer) == u.partSize() {
			u.err = u.sendPart()
			u.buffer = make([]byte, 0, u.partSize())
		}
		more := p[n:min(len(p), n+u.partSize()-len(u.buffer))]
		u.buffer, n = append(u.buffer, more...), n+len(more)
	}
	return n, u.named(u.err)
}

func (u *upload) sendPart() (err error) {
	b, data := u.bucket, u.buffer
	if u.parts == nil {
		if u.parts, err = b.beginMultipart(u.key, uploadsAtOnce); err != nil {
			return err
		}
	}
	id := u.parts.id
	return u.parts.add(func(number *int32) (*string, error) {
		out, err := b.client.UploadPart(b.ctx, &api.UploadPartInput{Bucket: b.name, Key: u.key, UploadId: id, PartNumber: number, Body: bytes.NewReader(data)})
		if err != nil {
			return nil, err
		}
		return out.ETag, nil
	})
}

func (u *upload) Close() error {
	err := u.err
	switch {
	case u.parts != nil && err == nil:
		err = u.parts.end(u.sendPart())
	case u.parts != nil:
		err = u.parts.end(err)
	case err == nil:
		err = u.bucket.put(u.key, u.buffer, "application/octet-stream")
	}
	u.buffer, u.parts, u.err = nil, nil, fs.ErrClosed
	return u.named(err)
}

// Abort ends the upload without an object.
func (u *upload) Abort() {
	u.err = fs.ErrClosed
	_ = u.Close()
}

func (u *upload) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("upload %s://%s/%s: %w", warehouse.S3, *u.bucket.name, *u.key, err)
}
