package storetest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// The bucket that StartS3 makes, the keys that may do anything there, and the one that may only read.
const (
	Bucket    = "lake"
	AccessKey = "writer"
	ReaderKey = "reader"
	SecretKey = "open-sesame"
)

// StartS3 starts SeaweedFS in a folder.
func StartS3(dir string) (*Server, error) {
	installed, err := script("integration/install", "seaweedfs")
	if err != nil {
		return nil, err
	}
	portFlags := []string{"s3.port", "s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"}
	ports, err := freePorts(len(portFlags))
	if err != nil {
		return nil, err
	}
	identity := `{"name": %q, "credentials": [{"accessKey": %[1]q, "secretKey": %q}], "actions": [%s]}`
	identities := fmt.Sprintf(`{"identities": [%s, %s]}`,
		fmt.Sprintf(identity, AccessKey, SecretKey, `"Admin", "Read", "Write", "List"`), fmt.Sprintf(identity, ReaderKey, SecretKey, `"Read", "List"`))
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600); err != nil {
		return nil, err
	}
	args := strings.Fields(`server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=2048 -volume.max=32
		-volume.minFreeSpace=100MiB -s3 -s3.ip.bind=127.0.0.1 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock -filer.localSocket=filer.sock`)
	for i, flag := range portFlags {
		args = append(args, "-"+flag+"="+ports[i])
	}
	s := &Server{URL: "s3a://" + Bucket, Address: "127.0.0.1:" + ports[0], dir: dir, processes: map[string]*process{}}
	s.Properties = map[string]string{
		"fs.s3a.endpoint": "http://" + s.Address, "fs.s3a.path.style.access": "true", "fs.s3a.access.key": AccessKey, "fs.s3a.secret.key": SecretKey,
	}
	if err := s.start("weed", exec.Command(filepath.Join(installed, "conda", "bin", "weed"), args...)); err != nil {
		return nil, err
	}
	err = s.await(func() error {
		_, err := s.S3().CreateBucket(context.Background(), &s3.CreateBucketInput{Bucket: aws.String(Bucket)})
		if _, exists := errors.AsType[*types.BucketAlreadyOwnedByYou](err); err == nil || exists {
			_, err = s.S3().PutObject(context.Background(), &s3.PutObjectInput{Bucket: aws.String(Bucket), Key: aws.String("ready"), Body: strings.NewReader("yes")})
		}
		return err
	})
	if err != nil {
		s.Stop()
	}
	return s, err
}

// S3 returns a client that owes nothing to Skep's.
func (s *Server) S3() *s3.Client {
	return s3.New(s3.Options{
		Region: "us-east-1", BaseEndpoint: aws.String("http://" + s.Address), UsePathStyle: true, RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(AccessKey, SecretKey, ""),
	})
}
