package server_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/werkbank/werkbank/server/servertest"
)

// serveNATS lets the test binary stand in for a NATS server, so that one can be killed.
func serveNATS(config string) {
	options, err := natsd.ProcessConfigFile(config)
	if err != nil {
		panic(err)
	}
	server, err := natsd.NewServer(options)
	if err != nil {
		panic(err)
	}
	server.ConfigureLogger()
	server.Start()
	select {}
}

type natsServer struct {
	t            testing.TB
	name, config string
	cmd          *exec.Cmd
	output       *transcript
	exited       chan struct{}
}

func (s *natsServer) Start() {
	self, err := os.Executable()
	must(s.t, err)
	s.cmd = exec.Command(self, "nats", s.config)
	s.cmd.Env = append(os.Environ(), asServer+"=1")
	_, err = s.cmd.StdinPipe()
	must(s.t, err)
	s.output, s.exited = supervise(s.t, s.cmd)
}

func (s *natsServer) Kill() {
	_ = s.cmd.Process.Kill()
	<-s.exited
}

// team is three NATS servers that sync every write, and the nodes on them.
type team struct {
	t     testing.TB
	url   string
	nats  []*natsServer
	nodes []*program
}

// Ports for servers that must know each other beforehand. They lie below those that the system hands out, so nothing takes one meanwhile.
var fixedPorts struct {
	sync.Mutex
	taken int
}

func fixedAddress(t testing.TB) string {
	fixedPorts.Lock()
	defer fixedPorts.Unlock()
	for range 1000 {
		fixedPorts.taken++
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", 12000+(os.Getpid()*200+fixedPorts.taken)%18000)); err == nil {
			defer listener.Close()
			return listener.Addr().String()
		}
	}
	t.Fatal("no port is free")
	return ""
}

func startTeam(t testing.TB, nodes int, model *servertest.Model, flags ...string) *team {
	c := &team{t: t}
	routes, urls := []string{fixedAddress(t), fixedAddress(t), fixedAddress(t)}, []string{}
	for i, route := range routes {
		dir, address := t.TempDir(), fixedAddress(t)
		s := &natsServer{t: t, name: fmt.Sprint("nats", i), config: filepath.Join(dir, "nats.conf")}
		must(t, os.WriteFile(s.config, fmt.Appendf(nil, "server_name: %s\nlisten: %q\njetstream {store_dir: %q, sync_interval: always}\ncluster {name: werkbank, listen: %q, routes: [\"nats://%s\"]}",
			s.name, address, dir, route, strings.Join(routes, `", "nats://`)), 0o600))
		s.Start()
		c.nats, urls = append(c.nats, s), append(urls, "nats://"+address)
	}
	for _, s := range c.nats {
		s.output.await(t, `new metadata leader|Self is new JetStream cluster`, s.exited)
	}
	c.url = strings.Join(urls, ",")
	for range nodes {
		c.add(model, flags...)
	}
	for _, p := range c.nodes { // they have started together
		p.URL = p.Await(`listening on (http://\S+)\n`)
	}
	return c
}

func (c *team) add(model *servertest.Model, flags ...string) *program {
	p := newProgram(c.t, append([]string{"serve", "--nats", c.url}, flags...)...)
	if p.URL = "http://" + fixedAddress(c.t); model != nil {
		p.Args = append(p.Args, "--model-url", model.URL, "--model", servertest.ModelName)
	}
	p.launch()
	c.nodes = append(c.nodes, p)
	return p
}

func (c *team) stream(name string) *jetstream.StreamInfo {
	conn, err := nats.Connect(c.url)
	must(c.t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	must(c.t, err)
	stream, err := js.Stream(c.t.Context(), name)
	must(c.t, err)
	return stream.CachedInfo()
}
