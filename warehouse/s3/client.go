// Package s3 is a bucket of Amazon S3, or of a server that speaks its protocol, laid out as Hadoop's S3A lays it out.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	api "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse"
)

const (
	connectTimeout = 5 * time.Second
	answerTimeout  = time.Minute
	// lookUpTimeout bounds a look at an object or a page of a listing, with its retries: other changes may be waiting.
	lookUpTimeout = 20 * time.Second
	// requestTimeout bounds one attempt, its body included.
	requestTimeout = 10 * time.Minute
	maxBackoff     = 3 * time.Second
	attempts       = 5
)

// A Bucket is a warehouse.ObjectStore.
type Bucket struct {
	name   *string
	client *api.Client
	ctx    context.Context // ends when the bucket is closed
	cancel context.CancelFunc

	attempts   int
	encryption types.ServerSideEncryption
	kmsKey     *string
}

// options are the fs.s3a.* properties of a bucket, without that prefix.
type options func(name string) string

// New returns a bucket that is reached as Hadoop's properties say, and otherwise as the AWS tools would reach it.
func New(name string, properties map[string]string) (*Bucket, error) {
	option := options(func(key string) string {
		return cmp.Or(properties["fs.s3a.bucket."+name+"."+key], properties["fs.s3a."+key])
	})
	b := &Bucket{name: &name, attempts: attempts}
	if err := b.configure(option); err != nil {
		return nil, err
	}
	loaded, err := config.LoadDefaultConfig(context.Background(),
		config.WithRegion(option("endpoint.region")), config.WithCredentialsProvider(option.credentials()), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().
			WithDialerOptions(func(d *net.Dialer) { d.Timeout = connectTimeout }).
			WithTransportOptions(func(t *http.Transport) {
				t.MaxIdleConnsPerHost, t.ResponseHeaderTimeout = 2*warehouse.Requests, answerTimeout
			})))
	if err != nil {
		return nil, err
	}
	b.client = api.NewFromConfig(loaded, func(o *api.Options) {
		o.Region, o.UsePathStyle = cmp.Or(o.Region, "us-east-1"), strings.EqualFold(option("path.style.access"), "true")
		if endpoint := option.endpoint(); endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
		// A redirect could lead to a host that the operator has not named.
		o.HTTPClient = &http.Client{
			Transport: loaded.HTTPClient.(*awshttp.BuildableClient).GetTransport(), Timeout: requestTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
		o.Retryer = retry.NewStandard(func(r *retry.StandardOptions) {
			r.MaxAttempts, r.MaxBackoff, r.RateLimiter = b.attempts, maxBackoff, ratelimit.None
		})
		// Many other servers refuse the checksums that the SDK would add.
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
	})
	b.ctx, b.cancel = context.WithCancel(context.Background())
	return b, nil
}

func (b *Bucket) configure(option options) (err error) {
	if text := option("attempts.maximum"); text != "" {
		if b.attempts, err = strconv.Atoi(text); err != nil || b.attempts < 1 {
			return fmt.Errorf("fs.s3a.attempts.maximum is %q, which is no positive number", text)
		}
	}
	if option("assumed.role.arn") != "" {
		return hiveerr.Unsupported("fs.s3a.assumed.role.arn, in whose place an AWS profile can name a role,")
	}
	switch algorithm := cmp.Or(option("encryption.algorithm"), option("server-side-encryption-algorithm")); algorithm {
	case "":
	case "AES256":
		b.encryption = types.ServerSideEncryptionAes256
	case "SSE-KMS":
		b.encryption = types.ServerSideEncryptionAwsKms
		if key := cmp.Or(option("encryption.key"), option("server-side-encryption.key")); key != "" {
			b.kmsKey = &key
		}
	default:
		return hiveerr.Unsupported("The S3 encryption %s", algorithm)
	}
	return nil
}

// CredentialsFile returns the file in which the SDK looks for keys.
func CredentialsFile() string {
	return cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), config.DefaultSharedCredentialsFilename())
}

// credentials is nil if the SDK is to find them.
func (option options) credentials() aws.CredentialsProvider {
	switch {
	case option("aws.credentials.provider") == "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider":
		return aws.AnonymousCredentials{}
	case option("access.key") != "":
		return credentials.NewStaticCredentialsProvider(option("access.key"), option("secret.key"), option("session.token"))
	}
	return nil
}

func (option options) endpoint() string {
	switch endpoint := option("endpoint"); {
	case endpoint == "" || strings.Contains(endpoint, "://"):
		return endpoint
	case strings.EqualFold(option("connection.ssl.enabled"), "false"):
		return "http://" + endpoint
	default:
		return "https://" + endpoint
	}
}

// Close makes the requests that are under way fail.
func (b *Bucket) Close() error {
	b.cancel()
	return nil
}

var errReplaced = errors.New("the object has been replaced since it was listed")

// translate gives the server's answer the meaning that it has for a file system. A missing bucket is no missing
// file, which would read as an empty table.
func translate(err error) error {
	answer, ok := errors.AsType[smithy.APIError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded): // It must not pass for the statement's own timeout,
		return errors.New("the server does not answer in time")
	case !ok: // nor a missing file of credentials for a missing object.
		return errors.New(err.Error())
	}
	switch code := answer.ErrorCode(); code {
	case "NoSuchKey", "NotFound":
		return fs.ErrNotExist
	case "AccessDenied", "Forbidden":
		return fs.ErrPermission
	case "PreconditionFailed":
		return errReplaced
	case "PermanentRedirect", "MovedPermanently", "AuthorizationHeaderMalformed":
		return fmt.Errorf("%s: set fs.s3a.endpoint.region, or AWS_REGION, to the bucket's region", code)
	default:
		return fmt.Errorf("%s: %s", code, answer.ErrorMessage())
	}
}

// keyOf returns the key of an absolute name.
func keyOf(name string) *string { return aws.String(name[1:]) }

// prefixOf returns what the keys under a folder begin with.
func prefixOf(folder string) *string { return keyOf(strings.TrimSuffix(folder, "/") + "/") }
