package lazyconn_test

import (
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/nettest"

	"thinwall/internal/lazyconn"
)

func connect(t *testing.T) (server, client net.Conn) {
	listener, err := lazyconn.Listen("127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	client, err = net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	server, err = listener.Accept()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = server.Close(), client.Close() })
	return server, client
}

func TestItKeepsTheContractOfAConn(t *testing.T) {
	nettest.TestConn(t, func() (net.Conn, net.Conn, func(), error) {
		server, client := connect(t)
		return server, client, func() { _, _ = server.Close(), client.Close() }, nil
	})
}

const soon, later = 20 * time.Millisecond, 100 * time.Millisecond

func TestAReadOutlastsTheDeadlineOfAnEarlierOne(t *testing.T) {
	server, _ := connect(t)
	for _, wait := range []time.Duration{soon, later} {
		deadline := time.Now().Add(wait)
		require.NoError(t, server.SetReadDeadline(deadline))
		_, err := server.Read(make([]byte, 1))
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)
		require.False(t, time.Now().Before(deadline))
	}
}

func TestAWriteThatOutlastsAnEarlierDeadlineArrivesWholeAndOnce(t *testing.T) {
	server, client := connect(t)
	require.NoError(t, server.SetWriteDeadline(time.Now().Add(later)))
	_, err := server.Write(nil)
	require.NoError(t, err)
	require.NoError(t, server.SetWriteDeadline(time.Time{}))

	sent := make([]byte, 32<<20) // more than the sockets hold
	for i := range sent {
		sent[i] = byte(i % 251)
	}
	received := make(chan []byte)
	time.AfterFunc(2*later, func() {
		all, _ := io.ReadAll(client)
		received <- all
	})
	n, err := server.Write(sent)
	require.NoError(t, err)
	require.Len(t, sent, n)
	require.NoError(t, server.Close())
	require.Equal(t, sent, <-received)
}
