package egress

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/url"
	"strconv"
	"time"
)

// The numbers of RFC 1928.
const (
	version, noLogin, connect = 5, 0, 1

	ipv4, hostname, ipv6 = 1, 3, 4

	succeeded, failed = 0, 1
)

const handshakeTimeout, acceptPause = 30 * time.Second, 50 * time.Millisecond

var errProtocol = errors.New("not a SOCKS5 request to connect")

// serveSOCKS speaks SOCKS5. It carries TCP alone, and looks names up itself.
func (g *Gateway) serveSOCKS(listener net.Listener) {
	for g.life.Err() == nil {
		if client, err := listener.Accept(); err == nil {
			go g.answerSOCKS(client)
		} else if !errors.Is(err, net.ErrClosed) {
			time.Sleep(acceptPause) // a lack of file descriptors passes
		}
	}
}

func (g *Gateway) answerSOCKS(client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(g.life, func() { _ = client.Close() })()
	_ = client.SetReadDeadline(time.Now().Add(handshakeTimeout)) // a dead connection fails the read
	address, err := handshake(client, client)
	if err != nil {
		return
	}
	reply := []byte{version, succeeded, 0, ipv4, 0, 0, 0, 0, 0, 0}
	site, err := g.connect(&url.URL{Host: address})
	if err != nil {
		reply[1] = failed
	}
	_, _ = client.Write(reply) // a dead client ends the copying
	if err == nil {
		_ = client.SetReadDeadline(time.Time{})
		g.relay(client, client, site)
	}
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
