package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// database is a server that test/services/with-services has started.
type database struct {
	name, variable string
	// make returns the flag for an empty database, a way to learn its size in bytes, and a way to drop it.
	make func(address *url.URL, name string) (flag string, size func() string, drop func())
}

var databases = []database{
	{"Postgres", "MCPD_TEST_POSTGRES", func(address *url.URL, name string) (string, func() string, func()) {
		sql := func(statement string) string {
			return string(must(exec.Command("psql", "--no-psqlrc", "--tuples-only", "--command", statement, address.String()).Output()))
		}
		sql("CREATE SCHEMA " + name)
		size := "SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' AND relnamespace = '" + name + "'::regnamespace"
		return "--postgres-url=" + address.String() + "&search_path=" + name, func() string { return sql(size) }, func() { sql("DROP SCHEMA " + name + " CASCADE") }
	}},
	{"ClickHouse", "MCPD_TEST_CLICKHOUSE", func(address *url.URL, name string) (string, func() string, func()) {
		sql := func(statement string) string {
			web := url.URL{Scheme: "http", User: address.User, Host: fmt.Sprint(address.Hostname(), ":", must(strconv.Atoi(address.Port()))+1)}
			response := must(http.Post(web.String(), "text/plain", strings.NewReader(statement)))
			defer response.Body.Close()
			return string(bytes.TrimSpace(must(io.ReadAll(response.Body))))
		}
		sql("CREATE DATABASE " + name)
		size := "SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND database = '" + name + "'"
		return "--clickhouse-url=" + address.JoinPath("..", name).String(), func() string { return sql(size) }, func() { sql("DROP DATABASE " + name + " SYNC") }
	}},
}

// start runs mcpd on an empty database, whose server's CPU time then counts as its own.
func (d database) start(dir string) *server {
	if os.Getenv(d.variable+"_URL") == "" {
		panic(d.variable + "_URL is not set: test/bench/run starts the server")
	}
	flag, size, drop := d.make(must(url.Parse(os.Getenv(d.variable+"_URL"))), "bench_"+strings.ToLower(rand.Text()))
	s := start(dir, "mcpd", []string{"--grpc-listen=off", flag})
	s.loadFlags, s.drop = []string{"-db-pid=" + os.Getenv(d.variable+"_PID")}, drop
	s.databaseBytes = func() float64 { return must(strconv.ParseFloat(strings.TrimSpace(size()), 64)) }
	return s
}
