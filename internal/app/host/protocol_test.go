package host

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// flatMemory is a process whose addresses start at 0.
type flatMemory []byte

func (m flatMemory) has(address uint64, size int) bool {
	return address <= uint64(len(m)) && uint64(size) <= uint64(len(m))-address
}

func (m flatMemory) ReadMemory(address uint64, into []byte) bool {
	return m.has(address, len(into)) && copy(into, m[address:]) == len(into)
}

func (m flatMemory) WriteMemory(address uint64, from []byte) bool {
	return m.has(address, len(from)) && copy(m[address:], from) == len(from)
}

type recorder struct {
	calls   []Call
	touches []Fault
}

func (r *recorder) Call(_ context.Context, _ *Process, call Call) (uint64, error) {
	r.calls = append(r.calls, call)
	return ^call.Args[0], nil
}

func (r *recorder) Touch(_ context.Context, _ *Process, touch Fault) error {
	r.touches = append(r.touches, touch)
	return nil
}

const sharedAddress = 0x0700_0000_0000

func newProcess(memory flatMemory, pages uint64) *Process {
	return &Process{memory: memory, shared: newSharedMemory(make([]byte, 2*pages*pageSize), pages*pageSize, func(b []byte) { clear(b) })}
}

// checkExchange holds what any bytes do against a reading of them that shares nothing with the protocol's.
func checkExchange(t rapid.TB, sent []byte, replyAddress uint64) {
	const size, argsAt, depthAt, stackAt = 976, 72, 200, 208
	memory := make(flatMemory, 2048)
	copy(memory[:size], sent)
	before := bytes.Clone(memory)
	word := func(offset int) uint64 { return binary.LittleEndian.Uint64(before[offset:]) }
	p, handler := newProcess(memory, 1), &recorder{}
	if _, err := p.shared.add(sharedAddress, 1); err != nil {
		t.Fatal(err)
	}
	err := p.exchange(context.Background(), handler, 0, replyAddress)

	kind, depth := word(0), word(depthAt)
	name, _, _ := strings.Cut(string(before[8:argsAt]), "\x00")
	isName := name != "" && len(name) < 64 && name[0] > '9' &&
		strings.Trim(name, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	isCall := kind == 1 && depth <= 96 && isName
	isFault := kind == 2 && depth <= 96 && slices.Contains([]uint64{4, 5, 6, 7, 8, 11}, word(argsAt))
	isShared := word(argsAt+8) != 0 && word(argsAt+16)/pageSize == sharedAddress/pageSize
	isTouch := isFault && word(argsAt) == 11 && isShared && word(argsAt+32) == 0
	if (len(handler.calls) == 1) != isCall || (len(handler.touches) == 1) != isTouch || (p.crash != nil) != (isFault && !isTouch) {
		t.Fatalf("the handler got %+v, and the crash is %+v", handler, p.crash)
	}

	var reply []uint64
	switch {
	case isCall:
		call := handler.calls[0]
		given, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(call.Args[:], []uint64{uint64(len(call.Stack))}, call.Stack))
		if call.Name != name || !bytes.Equal(given, before[argsAt:stackAt+8*depth]) {
			t.Fatalf("got %+v", call)
		}
		reply = []uint64{^word(argsAt), 0}
	case isTouch:
		reply = []uint64{1, 1, 3, sharedAddress, pageSize, 3}
	case isFault, kind == 3 && depth <= 96:
		reply = []uint64{0, 0}
	}
	encoded, _ := binary.Append(nil, binary.LittleEndian, reply)
	var want error
	if kind == 4 && depth <= 96 {
		want = MemoryLimit
	} else if reply == nil || !flatMemory(before).WriteMemory(replyAddress, encoded) {
		want = ErrMalformed
	}
	if !errors.Is(err, want) || !bytes.Equal(memory, before) {
		t.Fatalf("got %v, want %v; memory is as expected: %t", err, want, bytes.Equal(memory, before))
	}
}

func encode(m message) []byte {
	encoded, _ := binary.Append(nil, binary.LittleEndian, m)
	return encoded
}

func FuzzExchange(f *testing.F) {
	f.Add(encode(message{Kind: callMessage, Name: [maxName]byte{'f'}, Depth: 2}), uint16(1024))
	f.Add(encode(message{Kind: faultMessage, Args: [maxArguments]uint64{11, 1, sharedAddress}}), uint16(2040))
	f.Fuzz(func(t *testing.T, sent []byte, replyAddress uint16) { checkExchange(t, sent, uint64(replyAddress)) })
}

func TestAnyMessageIsServedOrRefused(t *testing.T) {
	word := rapid.OneOf(rapid.SampledFrom([]uint64{0, 1, 6, 11, 96, 97, sharedAddress, sharedAddress + pageSize}), rapid.Uint64())
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			m := message{Kind: rapid.Uint64Range(0, 5).Draw(t, "kind"), Depth: word.Draw(t, "depth")}
			copy(m.Name[:], rapid.OneOf(rapid.StringMatching(`\w{0,70}\n?`), rapid.String()).Draw(t, "name"))
			copy(m.Args[:], rapid.SliceOfN(word, 6, 6).Draw(t, "args"))
			copy(m.Stack[:], rapid.SliceOfN(word, 0, 4).Draw(t, "stack"))
			checkExchange(t, encode(m), rapid.Uint64Range(0, 2100).Draw(t, "reply"))
		}
	})
}

func TestSharedMemoryIsZeroedSeparateAndBounded(t *testing.T) {
	const limit = 16
	rapid.Check(t, func(t *rapid.T) {
		p, live, pages := newProcess(nil, limit), map[uint64][]byte{}, 0
		for range 60 {
			slot := rapid.Uint64Range(1, 8).Draw(t, "slot")
			address := sharedAddress + slot<<20
			if old, isLive := live[slot]; isLive {
				read := make([]byte, len(old))
				if err := p.Read(address, read); err != nil || bytes.Count(read, []byte{byte(slot)}) != len(old) {
					t.Fatalf("mapping %d has changed: %v", slot, err)
				}
				p.Unmap(address)
				delete(live, slot)
				pages -= (len(old) + pageSize - 1) / pageSize
				continue
			}
			size := rapid.IntRange(1, 4*pageSize).Draw(t, "size")
			more := (size + pageSize - 1) / pageSize
			mapped, err := p.Map(address, size)
			if errors.Is(err, MemoryLimit) && pages+more > limit {
				continue
			}
			if pages += more; err != nil || pages > limit || !bytes.Equal(mapped, make([]byte, size)) {
				t.Fatalf("with %d pages: %v", pages, err)
			}
			if p.Read(address+uint64(more*pageSize)-1, make([]byte, 2)) == nil || p.Read(address-1, make([]byte, 2)) == nil {
				t.Fatal("a read passed an end")
			}
			live[slot] = mapped
			copy(mapped, bytes.Repeat([]byte{byte(slot)}, size))
		}
	})
}
