package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
)

// startMLflow gets a small load on one connection, since it takes minutes for the usual one.
func startMLflow(dir string) *server {
	address := freeAddress()
	host, port, err := net.SplitHostPort(address)
	check(err)
	process := exec.Command("mlflow", "server", "--backend-store-uri=sqlite:///"+filepath.Join(dir, "mlflow.db"), "--host="+host, "--port="+port, "--workers=1")
	process.Dir, process.Env = dir, append(os.Environ(), "MLFLOW_DISABLE_TELEMETRY=true")
	s := launch(dir, address, process)
	s.loadFlags = []string{"-header=x-mlflow-experiment-id: 0", "-conns=1"}
	s.load("-spans=8", "-seed=2", "-settle") // its other processes are still starting, which must not count
	s.loadFlags = append(s.loadFlags, "-spans=5000")
	return s
}

// jaegerConfig leaves syncing off, as it is by default: Jaeger would sync each span on its own.
const jaegerConfig = `
receivers: {otlp: {protocols: {http: {endpoint: %q}}}}
exporters: {jaeger_storage_exporter: {trace_storage: main}}
extensions:
  jaeger_storage: {backends: {main: {badger: {ephemeral: false, directories: {keys: %[2]q, values: %[2]q}}}}}
service:
  extensions: [jaeger_storage]
  pipelines: {traces: {receivers: [otlp], exporters: [jaeger_storage_exporter]}}
  telemetry: {metrics: {level: none}}
`

func startJaeger(dir string) *server {
	address, config := freeAddress(), dir+".yaml"
	check(os.WriteFile(config, fmt.Appendf(nil, jaegerConfig, address, dir), 0o600))
	return launch(dir, address, exec.Command("jaeger", "--config="+config))
}
