package strategies

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// Values of Env.OnDatabaseError. Each is a mistake that real services have made.
const (
	// CacheNotFound takes a failed query for a missing row, and caches that.
	CacheNotFound = "cache_not_found"
	// CacheError caches the failure, so that later reads fail without a query.
	CacheError = "cache_error"
	// DeleteKey deletes the row's key, which another request may have just filled.
	DeleteKey = "delete"
)

// A cached error is kept as an absent row with this version, which every layout can hold.
const cachedErrorVersion = -1

var (
	errCachedError    = errors.New("the cache holds a database error for this row")
	errAttemptTimeout = errors.New("the attempt timed out")
)

// afterDatabaseError does what the app does when a query fails. A guard's rejection is no
// database error, and a handler that has been cancelled does nothing more.
func (p *Path) afterDatabaseError(ctx context.Context, req Request, began time.Time, cause error) (Answer, error) {
	caller := callerOf(ctx, cause)
	cancelled := caller.Err() != nil && !errors.Is(context.Cause(caller), errAttemptTimeout)
	if cancelled || errors.Is(cause, ErrShed) {
		return Answer{}, cause
	}
	ctx = context.WithoutCancel(ctx) // the attempt may be out of time, and the handler is not
	entry := Entry{Row: Row{ID: req.ID, Absent: true}, Filled: time.Now(), RebuildTime: time.Since(began)}
	entry.Expires = entry.Filled.Add(cmp.Or(p.ErrorTTL, p.Lifetime(entry.Row), p.keyspaceOf(req.ID).TTL))
	switch p.OnDatabaseError {
	case CacheNotFound:
		p.fill(ctx, req, entry)
		return Answer{Entry: entry, Source: FromDatabase, AfterFailure: true}, nil
	case CacheError:
		entry.Version = cachedErrorVersion
		p.fill(ctx, req, entry)
	case DeleteKey:
		_ = p.Invalidate(ctx, req.ID)
	}
	return Answer{}, cause
}

// failingOnCachedErrors turns a cached error back into an error, wherever it was found.
func failingOnCachedErrors(read Read) Read {
	return func(ctx context.Context, req Request) (Answer, error) {
		answer, err := read(ctx, req)
		if err == nil && answer.Version == cachedErrorVersion {
			return Answer{}, errCachedError
		}
		return answer, err
	}
}
