// Command go-service is a small cache-aside service to put on trial. As it
// stands it stampedes; with -fixed, the misses of one key share a load.
// With -cancel, a request's own load stops when its caller leaves.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/singleflight"
)

var (
	fixed  = flag.Bool("fixed", false, "share one load among the misses of a key")
	cancel = flag.Bool("cancel", false, "give the request's context to its query")
)

type item struct {
	ID      int64   `json:"id"`
	Version int64   `json:"version"` // which lets the lab check the answer
	Value   *string `json:"value"`
}

type server struct {
	cache   redis.UniversalClient
	db      database
	ttl     time.Duration
	flights singleflight.Group
}

func (s *server) get(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	body, err := s.cache.Get(r.Context(), "item:"+id).Bytes()
	if err != nil && *fixed {
		var shared any
		shared, err, _ = s.flights.Do(id, func() (any, error) {
			// A flight may have landed since this request looked.
			if body, err := s.cache.Get(context.Background(), "item:"+id).Bytes(); err == nil {
				return body, nil
			}
			return s.load(context.Background(), id)
		})
		body, _ = shared.([]byte)
	} else if err != nil {
		body, err = s.load(loadContext(r), id)
	}
	switch {
	case errors.Is(err, sql.ErrNoRows):
		http.NotFound(w, r)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		_, _ = w.Write(body)
	}
}

// loadContext is the request's only with -cancel: the driver then destroys the connection of every caller who leaves in mid-query.
func loadContext(r *http.Request) context.Context {
	if *cancel {
		return r.Context()
	}
	return context.Background()
}

func (s *server) load(ctx context.Context, id string) ([]byte, error) {
	row, err := s.db.read(ctx, id)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(row)
	s.cache.Set(ctx, "item:"+id, body, s.ttl)
	return body, err
}

// change serves PUT and DELETE, whose body has a null value.
func (s *server) change(w http.ResponseWriter, r *http.Request) {
	ctx := context.Background()
	var row item
	if err := json.NewDecoder(r.Body).Decode(&row); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else if err := s.db.write(ctx, row); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	} else {
		s.cache.Del(ctx, "item:"+r.PathValue("id"))
	}
}

func connectRedis() (redis.UniversalClient, error) {
	password := os.Getenv("REDIS_PASSWORD")
	if nodes := os.Getenv("REDIS_CLUSTER_NODES"); nodes != "" {
		return redis.NewClusterClient(&redis.ClusterOptions{Addrs: strings.Split(nodes, ","), Password: password}), nil
	}
	if sentinels := os.Getenv("REDIS_SENTINELS"); sentinels != "" {
		return redis.NewFailoverClient(&redis.FailoverOptions{
			SentinelAddrs: strings.Split(sentinels, ","), MasterName: os.Getenv("REDIS_MASTER_NAME"), Password: password, SentinelPassword: password,
		}), nil
	}
	options, err := redis.ParseURL(os.Getenv("REDIS_URL"))
	if err != nil {
		return nil, err
	}
	return redis.NewClient(options), nil
}

func main() {
	flag.Parse()
	if *fixed && *cancel {
		log.Fatal("-fixed takes no -cancel: one caller who left would fail all who share the load")
	}
	cache, cacheErr := connectRedis()
	db, dbErr := connectDatabase()
	millis, ttlErr := strconv.Atoi(os.Getenv("CACHE_TTL_MS"))
	if err := errors.Join(cacheErr, dbErr, ttlErr); err != nil {
		log.Fatal(err)
	}
	s := &server{cache: cache, db: db, ttl: time.Duration(millis) * time.Millisecond}
	http.HandleFunc("GET /items/{id}", s.get)
	http.HandleFunc("PUT /items/{id}", s.change)
	http.HandleFunc("DELETE /items/{id}", s.change)
	log.Fatal(http.ListenAndServe(net.JoinHostPort(os.Getenv("HOST"), os.Getenv("PORT")), nil))
}
