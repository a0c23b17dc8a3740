package s3

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/yoink-browser/yoink/internal/tests3"
)

// smallestPart is the least that S3 takes.
const smallestPart = 5 << 20

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func object(t *testing.T, key string) *Object {
	o, err := Open(t.Context(), tests3.URL(key), nil)
	must(t, err)
	o.partSize = smallestPart
	return o
}

func randomText(size int) string {
	content := make([]byte, size)
	_, _ = rand.Read(content)
	return string(content)
}

func TestObjects(t *testing.T) {
	server := tests3.New(t)
	t.Setenv("TMPDIR", t.TempDir())
	for name, test := range map[string]func(*testing.T, *tests3.Server){
		"sizes": sizes, "restart": restartDuringAnUpload, "forgotten": forgottenUpload, "down": storeThatStaysDown, "owners": twoOwners, "folder": folder,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func sizes(t *testing.T, _ *tests3.Server) {
	for _, size := range []int{0, smallestPart, 2*smallestPart + 1} {
		const key = "a b/ü%41+?.jsonl"
		content := randomText(size)
		w, err := object(t, key).NewWriter(t.Context())
		must(t, err)
		_, err = io.WriteString(w, content)
		must(t, errors.Join(err, w.Close(t.Context())))
		path, done, err := Local(t.Context(), tests3.URL(key))
		must(t, err)
		back, err := os.ReadFile(path)
		if done(); err != nil || string(back) != content {
			t.Errorf("%d bytes came back as %d: %v", size, len(back), err)
		}
	}
}

// startUpload returns once the store has the first part, and no object yet.
func startUpload(t *testing.T, server *tests3.Server, key, content string) (w *Writer, id *string) {
	w, err := object(t, key).NewWriter(t.Context())
	must(t, err)
	_, err = io.WriteString(w, content)
	must(t, err)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		list, err := server.Client.ListMultipartUploads(t.Context(), &awss3.ListMultipartUploadsInput{Bucket: &w.bucket, Prefix: &key})
		if must(t, err); len(list.Uploads) == 0 {
			continue
		}
		id = list.Uploads[0].UploadId
		parts, err := server.Client.ListParts(t.Context(), &awss3.ListPartsInput{Bucket: &w.bucket, Key: &key, UploadId: id})
		if must(t, err); len(parts.Parts) > 0 {
			if _, err := server.Read(key); err == nil {
				t.Error("the object is there before its end")
			}
			return w, id
		}
	}
	t.Fatal("no part was sent while the object was being written")
	return nil, nil
}

func wantObject(t *testing.T, server *tests3.Server, key, want string) {
	t.Helper()
	if got, err := server.Read(key); err != nil || got != want {
		t.Errorf("%s has %d bytes, and should have %d others: %v", key, len(got), len(want), err)
	}
}

func restartDuringAnUpload(t *testing.T, server *tests3.Server) {
	start, rest := randomText(2*smallestPart), randomText(smallestPart+7)
	w, _ := startUpload(t, server, "restart", start)
	server.Down()
	_, err := io.WriteString(w, rest)
	must(t, err)
	closed := make(chan error)
	go func() { closed <- w.Close(t.Context()) }()
	must(t, errors.Join(server.Up(), <-closed))
	wantObject(t, server, "restart", start+rest)
}

func forgottenUpload(t *testing.T, server *tests3.Server) {
	content := randomText(smallestPart + 7)
	w, id := startUpload(t, server, "forgotten", content)
	_, err := server.Client.AbortMultipartUpload(t.Context(), &awss3.AbortMultipartUploadInput{Bucket: &w.bucket, Key: &w.key, UploadId: id})
	must(t, errors.Join(err, w.Close(t.Context())))
	wantObject(t, server, "forgotten", content)
}

func storeThatStaysDown(t *testing.T, server *tests3.Server) {
	o := object(t, "down.csv")
	o.maxWait = 200 * time.Millisecond
	w, err := o.NewWriter(t.Context())
	must(t, err)
	_, err = io.WriteString(w, "all of it")
	must(t, err)
	server.Down()
	err = w.Close(t.Context())
	must(t, server.Up())
	if !errors.Is(err, ErrUnavailable) {
		t.Fatal("err =", err)
	}
	_, path, _ := strings.Cut(err.Error(), "The local copy is ")
	if kept, err := os.ReadFile(path); string(kept) != "all of it" {
		t.Errorf("the local copy has %q: %v", kept, err)
	}
}

func twoOwners(t *testing.T, server *tests3.Server) {
	for key, size := range map[string]int{"small": 10, "large": smallestPart + 1} {
		path := filepath.Join(t.TempDir(), "copy")
		own := func() *Owned {
			o, err := object(t, key).Own(t.Context(), path)
			must(t, err)
			return o
		}
		var last string
		replace := func(o *Owned) error {
			content := randomText(size)
			must(t, os.WriteFile(path, []byte(content), 0o600))
			err := o.Replace(t.Context(), path)
			if err == nil {
				last = content
			}
			return err
		}
		first, rival := own(), own()
		must(t, errors.Join(replace(first), replace(first)))
		heir := own()
		must(t, replace(heir))
		for _, loser := range []*Owned{rival, first} {
			if err := replace(loser); !errors.Is(err, ErrConflict) {
				t.Errorf("%s: err = %v, want a conflict", key, err)
			}
		}
		// The store's own check catches a write that comes between the look and the upload.
		late := &upload{Object: first.Object, source: strings.NewReader(randomText(size)), ifMatch: &heir.found.etag}
		if err := late.finish(t.Context(), int64(size)); codeOf(err) != "PreconditionFailed" {
			t.Errorf("%s: err = %v, want a failed condition", key, err)
		}
		wantObject(t, server, key, last)
	}
}

func folder(t *testing.T, server *tests3.Server) {
	f, err := OpenFolder(t.Context(), tests3.URL("files"), nil)
	must(t, err)
	must(t, f.Put(t.Context(), "a/b.pdf", strings.NewReader("whole")))
	if err := f.Put(t.Context(), "a/b.pdf", iotest.TimeoutReader(strings.NewReader("half"))); !errors.Is(err, iotest.ErrTimeout) {
		t.Error("err =", err)
	}
	wantObject(t, server, "files/a/b.pdf", "whole")
}
