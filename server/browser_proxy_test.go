package server_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

const proxyIdle = 30 * time.Second

// behindNginx starts a server under /chat/, with the location block that the manual gives.
func behindNginx(t *testing.T, model *servertest.Model) *program {
	nginx, err := exec.LookPath("nginx")
	needs(t, err == nil, "nginx")
	manual, err := os.ReadFile("../docs/operations.md")
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	front := listener.Addr().String()
	p := startServer(t, model, "--public-url", "http://"+front+"/chat")
	location := strings.Replace(string(regexp.MustCompile(`(?s)location /chat/ \{.*?\n\}`).Find(manual)), "http://127.0.0.1:8080", p.URL, 1)
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "nginx.conf"), fmt.Appendf(nil, `daemon off; master_process off; pid nginx.pid; events {}
		http { access_log off; client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;
		proxy_read_timeout %[1]v; proxy_send_timeout %[1]v; server { listen %s; %s } }`, proxyIdle, front, location), 0o600))
	listener.Close()
	supervise(t, exec.Command(nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"))
	eventually(t, "nginx", func() bool {
		conn, err := net.Dial("tcp", front)
		return err == nil && conn.Close() == nil
	})
	p.Front, p.Base = "http://"+front, "/chat"
	return p
}

func TestBrowserWholeStoryBehindNginx(t *testing.T) {
	t.Parallel() // most of it is waiting
	silent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(proxyIdle + 3*time.Second)
		_, _ = io.WriteString(w, "42 pallets")
	}))
	defer silent.Close()
	model := servertest.NewModel(t)
	server := behindNginx(t, model)
	b := wholeStory(t, model, server)

	server.publish("stock", "tools: [{name: count, type: http, description: Counts., timeout: 100, url: '"+silent.URL+"'}]")
	answer := fromResults(`\d+ pallets`, "There are %s.")
	model.Add(servertest.Call("count", "{}"), servertest.Call("count", "{}"), answer, answer)
	b.open("/c/" + server.begin(`{"agent": "stock"}`))
	b.until(`$("#conversation").ariaBusy === "false"`)
	b.say("How many?")
	b.sees(".call", "count")
	sockets := chromedp.Events(b.ctx, network.WebSocketCreated) // the page would open another
	go func() {
		for _, err := range sockets {
			if err == nil {
				b.complain("the proxy dropped the socket")
			}
		}
	}()
	through := *server
	through.URL = server.Front
	through.Do("POST", "/v1/chat/completions", `{"model": "stock", "stream": true, "messages": [{"role": "user", "content": "How many?"}]}`).expect(t, 200, "pallets.")
	b.answered("There are 42 pallets.")
}
