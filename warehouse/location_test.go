package warehouse

import (
	"slices"
	"testing"
)

func TestRemoteLocations(t *testing.T) {
	var dialed []string
	private := t.TempDir()
	w, err := New(Local, Layout{
		Root: "s3://lake/warehouse", Allowed: []string{"/", "s3a://lake/open/", "hdfs://name:8020"}, Private: private, Temporary: private,
		Remote: Remote{Default: "hdfs://name", Dial: func(m Mount) (Store, error) {
			dialed = append(dialed, m.String())
			return struct{ Store }{}, nil // Any call would panic.
		}},
	})
	if err != nil || !slices.Equal(dialed, []string{"s3a://lake", "hdfs://name"}) {
		t.Fatalf("dialed %q: %v", dialed, err)
	}
	for given, want := range map[string]string{
		"S3N://lake/open//a b/%41+/": "s3n://lake/open/a b/%41+", "s3://lake/../warehouse/t": "s3://lake/warehouse/t",
		"hdfs://name:8020": "hdfs://name:8020/", "hdfs://name/a": "hdfs://name/a", "hdfs:///a": "hdfs://name/a", "/a": "hdfs://name/a", "file:/a": "file:/a",
		"s3a://lake": "", "s3a://lake/opener": "", "s3a://lake/open/../x": "", "s3a://other/open": "", "/s3a:/other/open": "", "s3a:/lake/open": "",
		"s3a://../open": "", "s3a://k:s@lake/open": "", "hdfs://name:9000/a": "", "hdfs://other/a": "", "gs://lake/open": "",
	} {
		if _, got, err := w.Locate(given); (err == nil) != (want != "") || err == nil && got != want {
			t.Errorf("%s gives %s, %v", given, got, err)
		}
	}
}

func FuzzPath(f *testing.F) {
	f.Add("s3://b/a/../c")
	f.Add("hdfs://[::1]:8020//a")
	f.Fuzz(func(t *testing.T, location string) {
		path, err := Path(location)
		if err != nil || !NamesRemote(location) {
			return
		}
		for _, spelled := range []string{path, URI(path), Respell(path, location)} {
			if again, err := Path(spelled); again != path || !IsRemote(path) {
				t.Errorf("%q is %q, and %q is %q: %v", location, path, spelled, again, err)
			}
		}
	})
}
