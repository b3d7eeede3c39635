package halt

import (
	"os"
	"path/filepath"
	"testing"
	"unsafe"

	"ferry/runtime/abi"
)

func TestMessage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.f90")
	if err := os.WriteFile(path, []byte("program p\r\n\tx = 1\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	file := unsafe.StringData(path + "\x00")
	for site, want := range map[*abi.Site]string{
		nil:                           "ferry: error: bad\n",
		{File: file, Line: 9, Col: 1}: path + ":9:1: error: bad\n",
		{File: file, Line: 2, Col: 4}: path + ":2:4: error: bad\n    2 | \tx = 1\n      | \t  ^\n",
	} {
		if got := Message(site, "error", "bad"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
