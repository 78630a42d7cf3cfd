package app

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"thinwall/internal/handlers"
)

// Folders says where models and records are kept. Its tags make it flags.
type Folders struct {
	DataDir  string `env:"THINWALL_DATA_DIR" placeholder:"DIR" help:"Folder of the SQLite database and the registry (default: ./data, or ./data-demo with --demo)."`
	Registry string `env:"THINWALL_REGISTRY" placeholder:"DIR" help:"Folder of the models (default: DATA-DIR/registry)."`
}

// RegistryDir applies the defaults.
func (f Folders) RegistryDir() string {
	return cmp.Or(f.Registry, filepath.Join(cmp.Or(f.DataDir, "data"), "registry"))
}

// The values of Config.Role.
const (
	RoleAll   = "all"
	RoleServe = "serve"
	RoleWork  = "work"
)

// Config holds the server's settings. Its tags make it the flags of `thinwall serve`, and give the defaults.
type Config struct {
	Listen string `env:"THINWALL_LISTEN" default:"127.0.0.1:8080" help:"Address to listen on. Beyond loopback, a token is required."`
	Folders
	Database string `env:"THINWALL_DATABASE" placeholder:"URL" help:"A postgres:// URL, for several replicas (default: SQLite in DATA-DIR)."`
	Demo     bool   `env:"THINWALL_DEMO" help:"Put the example models into the registry."`
	Role     string `env:"THINWALL_ROLE" default:"all" enum:"all,serve,work" help:"What this replica does: all, serve (no jobs) or work (jobs, probes and metrics only)."`

	Token          string `env:"THINWALL_TOKEN" help:"Token that predicts, reads and reports measurements."`
	TokenFile      string `env:"THINWALL_TOKEN_FILE" placeholder:"FILE" help:"Read --token from a file."`
	AdminToken     string `env:"THINWALL_ADMIN_TOKEN" help:"Token that also trains, promotes and deletes."`
	AdminTokenFile string `env:"THINWALL_ADMIN_TOKEN_FILE" placeholder:"FILE" help:"Read --admin-token from a file."`
	TLSCert        string `env:"THINWALL_TLS_CERT" name:"tls-cert" placeholder:"FILE" help:"PEM certificate chain; turns on HTTPS."`
	TLSKey         string `env:"THINWALL_TLS_KEY" name:"tls-key" placeholder:"FILE" help:"PEM key of that certificate."`

	MaxJobs    int           `env:"THINWALL_MAX_JOBS" default:"32" help:"Most jobs queued or running."`
	MaxHeavy   int           `env:"THINWALL_MAX_HEAVY" default:"4" help:"Most large uploads, tables and scans in progress."`
	JobLease   time.Duration `env:"THINWALL_JOB_LEASE" default:"20s" help:"How long a worker may be silent before another takes its job. Give every replica the same."`
	DrainDelay time.Duration `env:"THINWALL_DRAIN_DELAY" default:"0s" help:"How long to go on accepting connections after /readyz has begun to fail."`
	LogLevel   string        `env:"THINWALL_LOG_LEVEL" default:"info" enum:"debug,info,warn,error" help:"debug, info (a line for each request but probes and scrapes), warn or error."`
}

func (c *Config) resolve() (handlers.Tokens, error) {
	if c.Demo {
		c.DataDir = cmp.Or(c.DataDir, "data-demo")
	}
	c.DataDir = cmp.Or(c.DataDir, "data")
	user, badUser := secret("token", c.Token, c.TokenFile)
	admin, badAdmin := secret("admin-token", c.AdminToken, c.AdminTokenFile)
	tokens := handlers.Tokens{User: user, Admin: admin}
	return tokens, cmp.Or(badUser, badAdmin, c.check(tokens))
}

func (c *Config) check(tokens handlers.Tokens) error {
	_, _, badAddress := net.SplitHostPort(c.Listen)
	switch {
	case badAddress != nil:
		return fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:8080, not %q", c.Listen)
	case tokens == handlers.Tokens{} && !handlers.IsLoopback(c.Listen):
		return fmt.Errorf("listening on %s would open the server to the network: set --token and --admin-token, or listen on 127.0.0.1", c.Listen)
	case tokens.User != "" && tokens.User == tokens.Admin:
		return errors.New("--token and --admin-token are equal, which would make every user an admin; for one token, set --admin-token alone")
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case c.Role != RoleAll && !strings.HasPrefix(c.Database, "postgres"):
		return fmt.Errorf("--role %s needs other replicas, and so --database postgres://…", c.Role)
	case c.MaxJobs < 1 || c.MaxHeavy < 1:
		return errors.New("--max-jobs and --max-heavy must be 1 or more")
	case c.JobLease < 2*time.Second:
		return errors.New("--job-lease must be 2s or more")
	}
	return nil
}

// secret never quotes the token in an error.
func secret(flag, value, file string) (string, error) {
	if file == "" {
		return strings.TrimSpace(value), nil
	}
	if value != "" {
		return "", fmt.Errorf("give --%s or --%[1]s-file, not both", flag)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("--%s-file: %w", flag, err)
	}
	if value = strings.TrimSpace(strings.TrimPrefix(string(content), "\ufeff")); value == "" {
		return "", fmt.Errorf("--%s-file: %s is empty", flag, file)
	}
	return value, nil
}
