package testsite

import (
	"net"
	"sync/atomic"
	"testing"
)

// PrivateServer counts the connections and datagrams that reach it.
func PrivateServer(t *testing.T) (tcp, udp string, contacts *atomic.Int32) {
	listener, socket, contacts := orPanic(net.Listen("tcp", "127.0.0.1:0")), orPanic(net.ListenPacket("udp", "127.0.0.1:0")), new(atomic.Int32)
	t.Cleanup(func() { _, _ = listener.Close(), socket.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			contacts.Add(1)
			_ = conn.Close()
		}
	}()
	go func() {
		for buffer := make([]byte, 2048); ; contacts.Add(1) {
			if _, _, err := socket.ReadFrom(buffer); err != nil {
				return
			}
		}
	}()
	return listener.Addr().String(), socket.LocalAddr().String(), contacts
}

// TryEveryWay ends when each way to the two addresses has failed or worked.
const TryEveryWay = `const tcp = %q, udp = %q, url = "http://" + tcp + "/";
const ended = (target, ...events) => new Promise((done) => events.forEach((event) => target.addEventListener(event, done)));
const element = (tag, properties) => ended(document.body.appendChild(Object.assign(document.createElement(tag), properties)), "load", "error");
const worker = (source) => ended(new Worker(URL.createObjectURL(new Blob([source]))), "message");
const peer = new RTCPeerConnection({iceServers: [{urls: "stun:" + udp}, {urls: "turn:" + tcp + "?transport=tcp", username: "a", credential: "b"}]});
peer.createDataChannel("");
await peer.setLocalDescription();
navigator.sendBeacon(url);
await navigator.serviceWorker.register("/worker.js");
await Promise.allSettled([
  fetch(url, {mode: "no-cors"}), fetch(url.replace("127.0.0.1", "localhost"), {mode: "no-cors"}), fetch("/away", {mode: "no-cors"}),
  element("script", {src: url}), element("iframe", {src: url}), element("link", {rel: "stylesheet", href: url}),
  ended(new WebSocket("ws://" + tcp), "error"), ended(new EventSource(url), "error"),
  worker("fetch('" + url + "', {mode: 'no-cors'}).catch(() => {}).then(() => postMessage(1))"),
  navigator.serviceWorker.ready, new Promise((done) => setTimeout(done, 1000)),
]);
document.body.append("Tried all");`

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
