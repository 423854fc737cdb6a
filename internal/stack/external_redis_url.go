package stack

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/url"
	"os"
	"strconv"
	"syscall"

	"github.com/redis/go-redis/v9"
)

// redisAddress is any one node of a Redis that already runs, or one of its Sentinels.
type redisAddress struct {
	Access
	seed address
	tls  *tls.Config
}

func parseRedisURL(text string) (*redisAddress, error) {
	bad := func(why string) (*redisAddress, error) { return nil, badURL("--redis", why) }
	const form = "write redis://user:password@host:6379, or rediss:// for TLS, with any of @ : / ? # % in the password percent-encoded"
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "redis" && parsed.Scheme != "rediss" || parsed.Hostname() == "" || misplacesPassword(parsed) {
		return bad(form)
	}
	query := parsed.Query()
	take := func(name, otherwise string) string {
		if query.Has(name) {
			otherwise = query.Get(name)
		}
		query.Del(name)
		return otherwise
	}
	parsed.RawQuery = ""
	options, err := redis.ParseURL(parsed.String())
	if err != nil {
		return bad(form + "; a path is the number of a database")
	}
	a := &redisAddress{tls: options.TLSConfig, Access: Access{
		Username: options.Username, Password: options.Password, DB: options.DB, MasterName: take("master_name", ""),
		SentinelUsername: take("sentinel_username", options.Username), SentinelPassword: take("sentinel_password", options.Password),
	}}
	authority, certificate, key := take("cacert", ""), take("cert", ""), take("key", "")
	var parses bool
	switch a.seed, parses = parseAddress(options.Addr); {
	case !parses:
		return bad(form)
	case len(query) > 0:
		return bad("it takes only the parameters master_name, sentinel_username, sentinel_password, cacert, cert and key")
	case a.tls == nil && authority+certificate+key != "":
		return bad("cacert, cert and key need rediss://")
	}
	if authority != "" {
		pem, _ := os.ReadFile(authority)
		if a.tls.RootCAs = x509.NewCertPool(); !a.tls.RootCAs.AppendCertsFromPEM(pem) {
			return bad("cacert is not a file of PEM certificates that can be read")
		}
	}
	if certificate+key != "" {
		pair, err := tls.LoadX509KeyPair(certificate, key)
		if a.tls.Certificates = []tls.Certificate{pair}; err != nil {
			return bad("cert and key: " + err.Error())
		}
	}
	return a, nil
}

func parseAddress(text string) (address, bool) {
	host, digits, splitErr := net.SplitHostPort(text)
	port, err := strconv.Atoi(digits)
	return address{host, port}, splitErr == nil && err == nil
}

// tlsFor checks a node that is announced by its IP address against the name in the URL, as its certificate is unlikely to list that address.
func (a *redisAddress) tlsFor(node address) *tls.Config {
	config := a.tls.Clone()
	if config != nil && net.ParseIP(node.ip) == nil {
		config.ServerName = node.ip
	}
	return config
}

// hint names the usual mistake behind an error of the first connection.
func (a *redisAddress) hint(err error) string {
	_, untrusted := errors.AsType[x509.UnknownAuthorityError](err)
	switch {
	case untrusted:
		return "; name the authority's PEM file with ?cacert="
	case a.tls == nil && (errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)):
		return "; if this port speaks TLS, write rediss://"
	case a.tls != nil && os.IsTimeout(err):
		return "; if this port does not speak TLS, write redis://"
	}
	return ""
}
