// Package web is the calculator: its page, the local server, and the static site.
package web

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/web/api"
	"github.com/savant/savant/internal/web/manual"
	"github.com/savant/savant/internal/web/wasm"
)

//go:embed page
var embedded embed.FS

// page holds the files that a browser loads. They are used as they are written.
var page, _ = fs.Sub(embedded, "page") // the name is valid

// policy is also in index.html, for static hosts; only a header can forbid framing.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'"

const uploadLimit budget.Limit = "upload"

// contentTypes does not ask the system, whose table may call a module plain text.
var contentTypes = map[string]string{
	".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml",
	".json": "application/json", ".savant": "text/plain", ".gz": "application/gzip",
}

// Server serves the calculator.
type Server struct {
	host     string
	limits   api.Limits
	admitted admission
	workers  *pool

	mu      sync.Mutex
	catalog *catalog

	building sync.Mutex
	static   map[string][]byte // a site's files, once a page has asked for them
}

// NewServer returns a server that answers under the given host name, as well as localhost and plain addresses.
// The worker command must start a process that calls Work.
func NewServer(offer Offer, host string, worker []string) (*Server, error) {
	c, err := newCatalog(onServer, offer)
	if err != nil {
		return nil, err
	}
	c.Watch = slices.ContainsFunc(c.Models, func(e *entry) bool { return e.folder != "" })
	s := &Server{host: host, limits: offer.Limits, workers: newPool(worker, offer.Limits), catalog: c}
	s.admitted.mostBytes = mostWorkers * min(offer.Limits.Upload, math.MaxInt64/mostWorkers)
	return s, nil
}

// Close ends the idle workers. A busy one ends with its request.
func (s *Server) Close() { s.workers.close() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy+"; frame-ancestors 'self'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-cache")
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // that of an earlier reply on this connection
	switch origin := r.Header.Get("Origin"); {
	case !s.isOwnHost(r):
		http.Error(w, "This server does not answer to that host name.", http.StatusForbidden)
	case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
		http.Error(w, "This server does not answer other sites.", http.StatusForbidden)
	case r.URL.Path == "/api" && r.Method == http.MethodPost:
		s.answer(w, r)
	case r.URL.Path == "/api":
		refuseMethod(w, "POST")
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		refuseMethod(w, "GET, HEAD")
	default:
		s.serveFile(w, r)
	}
}

func refuseMethod(w http.ResponseWriter, allowed string) {
	w.Header().Set("Allow", allowed)
	http.Error(w, "That method is not allowed here.", http.StatusMethodNotAllowed)
}

// isOwnHost defeats DNS rebinding, in which another site points its own name at this machine.
func (s *Server) isOwnHost(r *http.Request) bool {
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = strings.Trim(r.Host, "[]")
	}
	address, err := netip.ParseAddr(host)
	if err != nil {
		return strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, s.host)
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	// Behind a port forward, a server that listens to the network does not know its own address.
	return address.IsLoopback() || local != nil && !local.IP.IsLoopback()
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = "index.html"
	}
	if name == shellName || name == wasm.Full {
		s.serveStaticFile(w, r, name)
		return
	}
	data, err := s.file(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256(data))
	w.Header().Set("ETag", tag)
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)]+"; charset=utf-8")
	if r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	send(w, http.StatusOK, data)
}

// serveStaticFile gives a page what it needs to write a calculator as one file. Only then is the WebAssembly compiled.
func (s *Server) serveStaticFile(w http.ResponseWriter, r *http.Request, name string) {
	files, err := s.staticFiles(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotImplemented)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	send(w, http.StatusOK, files[name])
}

func (s *Server) staticFiles(ctx context.Context) (files map[string][]byte, err error) {
	s.building.Lock()
	defer s.building.Unlock()
	if s.static == nil {
		s.static, err = staticFiles(ctx, func() {}, wasm.Full)
	}
	return s.static, err
}

// send gives a client only so long to take a reply, which is held in memory until then.
func send(w http.ResponseWriter, status int, data []byte) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Minute)) // the connection may have closed
	w.WriteHeader(status)
	_, _ = w.Write(data) // the browser may have left
}

func (s *Server) file(name string) ([]byte, error) {
	if name == manual.Name {
		return manual.JSON(), nil
	}
	if name != CatalogName {
		return fs.ReadFile(page, name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.catalog.refresh(), nil
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request) {
	// A form on another site can post plain text without asking first, but not JSON.
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		http.Error(w, "A request must be JSON.", http.StatusUnsupportedMediaType)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	size := r.ContentLength
	if size < 0 { // it is not known yet
		size = s.limits.Upload
	}
	switch {
	case size > s.limits.Upload:
		discardBody(w, r)
		s.refuseUpload(w)
	case s.admitted.enter(size):
		defer s.admitted.leave(size)
		s.answerAdmitted(w, r)
	default:
		discardBody(w, r)
		refuseForNow(w)
	}
}

// discardBody lets a client finish sending, if it is quick about it. Most hear no refusal until they have.
func discardBody(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Expect") == "" { // or else it has asked first, and sent nothing
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(5 * time.Second))
		_, _ = io.Copy(io.Discard, r.Body)
	}
}

func (s *Server) answerAdmitted(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.limits.Upload))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		s.refuseUpload(w)
	} else if err != nil {
		send(w, http.StatusBadRequest, api.Refusal("the request was cut off", ""))
	} else if reply, err := s.workers.ask(r.Context(), body); err != nil {
		refuseForNow(w)
	} else {
		send(w, http.StatusOK, reply)
	}
}

func (s *Server) refuseUpload(w http.ResponseWriter) {
	send(w, http.StatusRequestEntityTooLarge, api.Refusal("the model and its data are larger than "+budget.Size(s.limits.Upload), uploadLimit))
}

func refuseForNow(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	send(w, http.StatusServiceUnavailable, api.Refusal("the server is busy; try again in a moment", ""))
}
