package console

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnInterruptedWriterGivesUpOnlyOnAStalledReader(t *testing.T) {
	lines := strings.Repeat("a line\n", 3000)
	for _, readsOn := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			reader, writer := io.Pipe()
			ctx, interrupt := context.WithCancel(t.Context())
			time.AfterFunc(time.Hour, interrupt)
			result := make(chan error, 1)
			go func() {
				_, err := io.WriteString(InterruptibleWriter(ctx, writer), lines)
				result <- errors.Join(err, writer.Close())
			}()
			time.Sleep(time.Hour)
			var got []byte
			for buffer := make([]byte, chunkSize); ; time.Sleep(stallLimit * 2 / 3) {
				n, err := reader.Read(buffer)
				if got = append(got, buffer[:n]...); err != nil || !readsOn {
					break
				}
			}
			err := <-result
			if readsOn && (err != nil || string(got) != lines) {
				t.Errorf("a slow reader got %d of %d bytes: %v", len(got), len(lines), err)
			}
			if !readsOn && (!errors.Is(err, context.Canceled) || !bytes.HasSuffix(got, []byte("\n"))) {
				t.Errorf("a stalled reader got %d bytes, which should be whole lines: %v", len(got), err)
			}
		})
	}
}
