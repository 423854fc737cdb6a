package mysql

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// endSessions waits for them to end: a write that is still asleep must not land after the table has been put back.
func (s *Server) endSessions(ctx context.Context) error {
	if err := s.checkRunning(); err != nil {
		return err
	}
	if s.external {
		return endSessions(ctx, s.admin, inSchema(s.login.config.DBName))
	}
	return endSessions(ctx, s.admin, fmt.Sprintf(`user IN ('%s', '%s')`, labUser, serviceUser))
}

// inSchema picks the lab's sessions on an external server, since nobody else uses its schema.
func inSchema(schema string) string { return fmt.Sprintf(`db = '%s'`, schema) }

// endSessions ends those that meet the condition, except its own.
func endSessions(ctx context.Context, admin *sql.DB, condition string) error {
	query := `SELECT id FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND ` + condition
	for {
		var id int64
		var ids []int64
		err := eachRow(ctx, admin, query, []any{&id}, func() error {
			ids = append(ids, id)
			return nil
		})
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, id := range ids {
			if err := endSession(ctx, admin, id); err != nil {
				return err
			}
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func endSession(ctx context.Context, admin *sql.DB, id int64) error {
	const alreadyEnded = 1094
	_, err := admin.ExecContext(ctx, fmt.Sprint(`KILL `, id))
	if answer, refused := refusal(err); refused && answer.Number == alreadyEnded {
		return nil
	}
	return err
}
