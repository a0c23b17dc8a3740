package warc

import (
	"bytes"
	"errors"
	"io"
	"testing"
)

func FuzzEachExchangeCanBeReadAgain(f *testing.F) {
	f.Add([]byte("WARC/1.1\r\nWARC-Type: request\r\nWARC-Target-URI: http://a.test/\r\nContent-Length: 19\r\n\r\nPOST / HTTP/1.1\r\n\r\n\r\n\r\n" +
		"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.test/\r\nContent-Length: 21\r\n\r\nHTTP/1.1 200 OK\r\n\r\nok\r\n\r\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		file := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
		err := Exchanges(file, func(e Exchange) error {
			again, err := ReadAt(file, e.Offset)
			if err != nil || again.URL() != e.URL || e.Size <= 0 || e.Offset+e.Size > file.Size() {
				t.Errorf("the exchange at %d, of %d bytes: %v", e.Offset, e.Size, err)
			}
			return nil
		}, nil)
		if _, isDamage := errors.AsType[*DamageError](err); err != nil && !isDamage {
			t.Errorf("the error names no byte: %v", err)
		}
	})
}
