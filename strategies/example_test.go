package strategies_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cachelab/cachelab/strategies"
)

// A layer of your own wraps a part of the path. This one keeps ids above 100 from the database.
func Example() {
	lowIDsOnly := strategies.Wrap(strategies.Guard, func(p *strategies.Path) {
		load := p.Read
		p.Read = func(ctx context.Context, req strategies.Request) (strategies.Answer, error) {
			if req.ID > 100 {
				return strategies.Answer{}, strategies.ErrShed
			}
			return load(ctx, req)
		}
	})

	// In a trial the lab builds the path, on real servers. With NoCache this one needs no Redis.
	ctx := context.Background()
	layers := []strategies.Layer{strategies.NoCache{}, lowIDsOnly}
	path, err := strategies.Build(ctx, strategies.Env{Database: table{}}, layers)
	if err != nil {
		log.Fatal(err)
	}
	defer path.Close()

	for _, id := range []int64{7, 700} {
		answer, err := path.Read(ctx, strategies.Request{ID: id})
		fmt.Printf("%d: %q, %v\n", id, answer.Value, err)
	}
	// Output:
	// 7: "row 7", <nil>
	// 700: "", shed
}

// table is a database that is only read.
type table struct{ strategies.Database }

func (table) Load(_ context.Context, id int64) (strategies.Row, error) {
	return strategies.Row{ID: id, Value: fmt.Sprint("row ", id)}, nil
}
