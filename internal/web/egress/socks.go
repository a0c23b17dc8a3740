package egress

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"
	"syscall"
	"time"
)

// The numbers of RFC 1928.
const (
	version, noLogin, connect = 5, 0, 1

	ipv4, hostname, ipv6 = 1, 3, 4

	succeeded, notAllowed, unreachable, refused = 0, 2, 4, 5
)

const handshakeTimeout, acceptPause = 30 * time.Second, 50 * time.Millisecond

var errProtocol = errors.New("not a SOCKS5 request to connect")

// Serve runs a SOCKS5 proxy on loopback until life ends, and returns its URL. It carries TCP alone, and looks names up itself.
func (g Guard) Serve(life context.Context) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(life, func() { _ = listener.Close() })
	go func() {
		for life.Err() == nil {
			if client, err := listener.Accept(); err == nil {
				go g.relay(life, client)
			} else {
				time.Sleep(acceptPause) // a lack of file descriptors passes
			}
		}
	}()
	return "socks5://" + listener.Addr().String(), nil
}

func (g Guard) relay(life context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(life, func() { _ = client.Close() })()
	_ = client.SetReadDeadline(time.Now().Add(handshakeTimeout)) // a dead connection fails the read
	reader := bufio.NewReader(client)
	address, err := handshake(reader, client)
	if err != nil {
		return
	}
	site, err := g.Dial(life, address)
	_, _ = client.Write([]byte{version, replyTo(err), 0, ipv4, 0, 0, 0, 0, 0, 0}) // a dead client ends the copying
	if err != nil {
		return
	}
	defer site.Close()
	_ = client.SetReadDeadline(time.Time{})
	go func() {
		_, _ = io.Copy(site, reader)
		_ = site.Close()
	}()
	_, _ = io.Copy(client, site)
}

func replyTo(err error) byte {
	switch {
	case err == nil:
		return succeeded
	case errors.Is(err, ErrPrivate):
		return notAllowed
	case errors.Is(err, syscall.ECONNREFUSED):
		return refused
	}
	return unreachable
}

// handshake returns the address that the client asks for.
func handshake(r io.Reader, w io.Writer) (address string, err error) {
	read := func(n byte) []byte {
		bytes := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(r, bytes)
		}
		return bytes
	}
	greeting := read(2)
	if read(greeting[1]); err != nil || greeting[0] != version {
		return "", errProtocol
	}
	_, err = w.Write([]byte{version, noLogin})
	var host string
	request := read(4)
	switch request[3] {
	case ipv4:
		host = net.IP(read(net.IPv4len)).String()
	case ipv6:
		host = net.IP(read(net.IPv6len)).String()
	case hostname:
		host = string(read(read(1)[0]))
	}
	port := binary.BigEndian.Uint16(read(2))
	if err != nil || request[1] != connect || host == "" {
		return "", errProtocol
	}
	return net.JoinHostPort(host, strconv.Itoa(int(port))), nil
}
