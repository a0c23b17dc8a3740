package pdf

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/tetratelabs/wazero/api"
)

// scratchSize bounds the strings that PDFium is asked for.
const scratchSize = 64 << 10

// A handle is a C pointer, or an int, in PDFium's memory.
type handle = int32

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

// A library calls PDFium's C functions. The package's own methods allocate in the sandbox for each result, and work out a page's text
// twice, which costs half as much again. After a fault all calls return zero, and err says why.
type library struct {
	ctx       context.Context
	exported  reflect.Value
	memory    api.Memory
	functions map[string]function
	stack     [8]uint64
	// scratch takes what a function returns through a pointer.
	scratch handle
	err     error
}

// newLibrary reaches the instance's module by reflection, since the types of its exported fields are internal.
func newLibrary(instance pdfium.Pdfium) *library {
	fields := reflect.ValueOf(instance.GetImplementation()).Elem()
	module := fields.FieldByName("Module")
	l := &library{
		ctx: fields.FieldByName("Context").Interface().(context.Context), exported: module.MethodByName("ExportedFunction"),
		memory: module.MethodByName("Memory").Call(nil)[0].Interface().(api.Memory), functions: map[string]function{},
	}
	l.scratch = l.store(make([]byte, scratchSize))
	return l
}

func (l *library) invoke(name string, args []handle) uint64 {
	f, isKnown := l.functions[name]
	if !isKnown {
		f, _ = l.exported.Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(function)
		l.functions[name] = f
	}
	if f == nil {
		l.err = errors.New("PDFium lacks " + name)
	}
	for i, arg := range args {
		l.stack[i] = api.EncodeI32(arg)
	}
	if l.err == nil {
		l.err = f.CallWithStack(l.ctx, l.stack[:])
	}
	if l.err != nil {
		return 0
	}
	return l.stack[0]
}

func (l *library) call(name string, args ...handle) handle {
	return api.DecodeI32(l.invoke(name, args))
}

func (l *library) callForDouble(name string, args ...handle) float64 {
	return api.DecodeF64(l.invoke(name, args))
}

// store copies data into the sandbox, where it stays for as long as that lives.
func (l *library) store(data []byte) handle {
	at := l.call("malloc", handle(len(data)+1))
	if at == 0 || !l.memory.Write(uint32(at), data) || !l.memory.WriteByte(uint32(at)+uint32(len(data)), 0) {
		l.err = errors.Join(l.err, errUnreadable)
	}
	return at
}

// key returns the name of a dictionary's entry as a C string, until the next one is asked for.
func (l *library) key(name string) handle {
	at := l.scratch + scratchSize - handle(len(name)+1)
	l.memory.WriteString(uint32(at), name+"\x00")
	return at
}

// result returns the start of the scratch space.
func (l *library) result(size handle) []byte {
	data, isThere := l.memory.Read(uint32(l.scratch), uint32(size))
	if !isThere || l.err != nil {
		return make([]byte, size)
	}
	return data
}

// floats returns those of an FS_RECTF or an FS_MATRIX.
func (l *library) floats() (values [6]float64) {
	data := l.result(4 * 6)
	for i := range values {
		values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
	}
	return values
}

func (l *library) doubles() (values [4]float64) {
	data := l.result(8 * 4)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return values
}

func (l *library) ints() (values [4]int32) {
	data := l.result(4 * 4)
	for i := range values {
		values[i] = int32(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

// bytes calls a function whose last arguments are a buffer and its size, and which returns the size that it needs.
func (l *library) bytes(name string, args ...handle) []byte {
	size := l.call(name, append(args, l.scratch, scratchSize/2)...)
	if size <= 0 || size > scratchSize/2 {
		return nil
	}
	return l.result(size)
}

// wideString is bytes for UTF-16.
func (l *library) wideString(name string, args ...handle) string {
	data := l.bytes(name, args...)
	var units []uint16
	for i := 0; i+3 < len(data); i += 2 {
		units = append(units, binary.LittleEndian.Uint16(data[i:]))
	}
	return string(utf16.Decode(units))
}

func cString(data []byte) string { return string(bytes.TrimRight(data, "\x00")) }
