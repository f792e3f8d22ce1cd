package main

import (
	"io"
	"log"
	"net"
)

// The engine dies of any connection that a client resets, as one does when it cancels a query. So clients
// reach it through a relay, which ends each connection in good order. The port is the same on both
// addresses, by which a shard knows itself.
const publicHost, engineHost = "127.0.0.1", "127.0.0.2"

func relay(port string) error {
	listener, err := net.Listen("tcp", net.JoinHostPort(publicHost, port))
	if err != nil {
		return err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				log.Fatal(err)
			}
			go pass(client, port)
		}
	}()
	return nil
}

func pass(client net.Conn, port string) {
	defer client.Close()
	engine, err := net.Dial("tcp", net.JoinHostPort(engineHost, port))
	if err != nil {
		return
	}
	defer engine.Close()
	go func() {
		_, _ = io.Copy(engine, client)
		_ = engine.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(client, engine)
	_, _ = io.Copy(io.Discard, engine) // closing with bytes unread would be a reset
}
