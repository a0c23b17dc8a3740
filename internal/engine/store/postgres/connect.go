package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// patience is how long the database may be away.
	patience = 3 * time.Minute
	// tryLimit ends a try on a connection that has gone silent.
	tryLimit           = time.Minute
	connectLimit       = 10 * time.Second
	defaultConnections = 3
	// fewestConnections has one for changes, and one to renew leases meanwhile.
	fewestConnections = 2
	// idleLimit is short because a pooler in session mode has a server connection tied up for each of ours.
	idleLimit = 3 * time.Second
)

var errClosed = errors.New("the checkpoint is closed")

// connect returns the schema that the URL's search_path names, if any.
func (s *Queue) connect(ctx context.Context, url string) (schema string, err error) {
	config, err := pgxpool.ParseConfig(url)
	// The parser's error quotes the URL, and an unescaped password can spill into the names that later errors quote.
	if err != nil || strings.Contains(config.ConnConfig.Host+config.ConnConfig.Database, "@") {
		return "", errors.New("the PostgreSQL URL is not valid: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
			"check its parameters, and percent-encode the password or put it in PGPASSWORD")
	}
	if !strings.Contains(url, "pool_max_conns=") {
		config.MaxConns = defaultConnections
	}
	config.MaxConns = max(config.MaxConns, fewestConnections)
	s.changing = make(chan struct{}, config.MaxConns-1)
	config.MaxConnIdleTime, config.HealthCheckPeriod = idleLimit, idleLimit/2
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectLimit)
	conn.RuntimeParams["application_name"] = s.name
	schema, _, _ = strings.Cut(conn.RuntimeParams["search_path"], ",")
	delete(conn.RuntimeParams, "search_path")
	schema = strings.Trim(schema, ` "`)
	s.isDirect, err = isDirect(ctx, conn)
	// A server that says it is starting is worth waiting for. Any other failure is likely a mistake in the URL.
	if err != nil && sqlState(err) != "57P03" {
		return "", fmt.Errorf("can't connect to PostgreSQL: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	// Plans that are kept halve the server's work. They belong to a session, which a pooler may swap at any time.
	if s.isDirect {
		config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
			settings := keepPlans
			if schema != "" {
				settings += "SET search_path = " + pgx.Identifier{schema}.Sanitize()
			}
			_, err := conn.Exec(ctx, settings)
			return err
		}
	} else {
		conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	s.pool, err = pgxpool.NewWithConfig(s.life, config)
	return schema, err
}

// keepPlans also keeps plans that were made while the tables were tiny from reading whole tables once they have grown.
var keepPlans = "SET plan_cache_mode = force_generic_plan; " + strings.ReplaceAll(indexPlans, "SET LOCAL", "SET")

// isDirect reports whether connections go straight to the server. A pooler makes up the process id that it greets a client with.
func isDirect(ctx context.Context, config *pgx.ConnConfig) (direct bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer func() { _ = conn.Close(ctx) }()
	var pid uint32
	err = conn.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeExec).Scan(&pid)
	return err == nil && pid == conn.PgConn().PID(), err
}

func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

// isPassing reports whether the same call may work later.
func isPassing(err error) bool {
	switch state := sqlState(err); state {
	case "":
	case "57P01", "57P02", "57P03", "57P05", // shut down, crashed, starting, idle for too long
		"25P03", "25006", "53300", "40001", "40P01": // frozen, not yet promoted, too many clients, lost a conflict
		return true
	default:
		return strings.HasPrefix(state, "08")
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// retry calls try until the database answers. A try that failed may have taken effect all the same.
func (s *Queue) retry(ctx context.Context, try func(context.Context) error) error {
	var since time.Time
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		limited, cancel := context.WithTimeout(ctx, tryLimit)
		err := try(limited)
		cancel()
		switch {
		case err == nil:
			if s.outage.Swap(false) {
				s.log.Info("the database is back")
			}
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !isPassing(err):
			return err
		case since.IsZero():
			since = time.Now()
		case time.Since(since) > patience, s.leaving.Load() && time.Since(since) > closeLimit/2:
			return fmt.Errorf("the database does not answer: %w", err)
		case time.Since(since) > time.Second && !s.outage.Swap(true):
			s.log.Warn("the database does not answer, so the crawl waits for it")
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.life.Done():
			return errClosed
		}
	}
}
