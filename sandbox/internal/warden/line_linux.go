package warden

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// Line is one end of the socket between Forge and a warden. It carries messages, each with any open files. Any
// goroutine may send, and one may receive.
type Line[Out, In any] struct {
	socket *os.File
	fd     int

	sending       sync.Mutex
	sent, arrived bytes.Buffer
	encoder       *gob.Encoder
	decoder       *gob.Decoder
}

const (
	headerBytes = 4
	maxFiles    = 3
)

func newLine[Out, In any](fd int) *Line[Out, In] {
	l := &Line[Out, In]{socket: os.NewFile(uintptr(fd), "warden"), fd: fd}
	l.encoder, l.decoder = gob.NewEncoder(&l.sent), gob.NewDecoder(&l.arrived)
	return l
}

// Send writes a message. The caller still owns the files.
func (l *Line[Out, In]) Send(message Out, files ...int) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	if l.fd < 0 {
		return os.ErrClosed
	}
	l.sent.Reset()
	l.sent.Write(make([]byte, headerBytes))
	if err := l.encoder.Encode(message); err != nil {
		return err
	}
	frame := l.sent.Bytes()
	binary.LittleEndian.PutUint32(frame, uint32(len(frame)-headerBytes))
	var rights []byte
	if len(files) > 0 {
		rights = unix.UnixRights(files...)
	}
	for len(frame) > 0 {
		n, err := unix.SendmsgN(l.fd, frame, rights, nil, unix.MSG_NOSIGNAL)
		if err == nil {
			frame, rights = frame[n:], nil
		} else if !errors.Is(err, unix.EINTR) {
			return err
		}
	}
	return nil
}

// Receive waits for a message. The caller owns the files.
func (l *Line[Out, In]) Receive() (message In, files []int, err error) {
	header, rights := make([]byte, headerBytes), make([]byte, unix.CmsgSpace(maxFiles*4))
	var n, rightsLength int
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		n, rightsLength, _, _, err = unix.Recvmsg(l.fd, header, rights, unix.MSG_CMSG_CLOEXEC)
	}
	if err != nil {
		return message, nil, err
	}
	if controls, _ := unix.ParseSocketControlMessage(rights[:rightsLength]); len(controls) > 0 {
		files, _ = unix.ParseUnixRights(&controls[0]) // a caller that misses its files fails on that
	}
	if _, err = io.ReadFull(l.socket, header[n:]); err == nil {
		_, err = io.CopyN(&l.arrived, l.socket, int64(binary.LittleEndian.Uint32(header)))
	}
	if err == nil {
		err = l.decoder.Decode(&message)
	}
	return message, files, err
}

// Close hangs up. No Receive may be under way.
func (l *Line[Out, In]) Close() error {
	l.sending.Lock()
	defer l.sending.Unlock()
	l.fd = -1
	return l.socket.Close()
}

func closeAll(fds []int) {
	for _, fd := range fds {
		unix.Close(fd)
	}
}
