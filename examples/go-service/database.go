package main

import (
	"context"
	"database/sql"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgxpool"
)

// database is the lab's table, on the engine that the scenario names. An absent row is sql.ErrNoRows.
type database interface {
	read(ctx context.Context, id string) (item, error)
	write(ctx context.Context, row item) error
}

func connectDatabase() (database, error) {
	url, poolSize := os.Getenv("DATABASE_URL"), os.Getenv("DATABASE_POOL_SIZE")
	if strings.HasPrefix(url, "mysql:") {
		return connectMySQL(poolSize)
	}
	pool, err := pgxpool.New(context.Background(), url+"&pool_max_conns="+poolSize)
	return onPostgres{pool}, err
}

type onPostgres struct{ pool *pgxpool.Pool }

func (d onPostgres) read(ctx context.Context, id string) (row item, err error) {
	const query = "SELECT id, version, value FROM read_item($1)"
	err = d.pool.QueryRow(ctx, query, id).Scan(&row.ID, &row.Version, &row.Value)
	return row, err
}

func (d onPostgres) write(ctx context.Context, row item) error {
	_, err := d.pool.Exec(ctx, "SELECT write_item($1, $2, $3)", row.ID, row.Version, row.Value)
	return err
}

type onMySQL struct{ pool *sql.DB }

func connectMySQL(poolSize string) (database, error) {
	size, err := strconv.Atoi(poolSize)
	if err != nil {
		return nil, err
	}
	config := mysql.NewConfig()
	config.Addr = net.JoinHostPort(os.Getenv("MYSQL_HOST"), os.Getenv("MYSQL_PORT"))
	config.User = os.Getenv("MYSQL_USER")
	config.Passwd = os.Getenv("MYSQL_PASSWORD")
	config.DBName = os.Getenv("MYSQL_DATABASE")
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return onMySQL{pool}, nil
}

func (d onMySQL) read(ctx context.Context, id string) (row item, err error) {
	err = d.pool.QueryRowContext(ctx, "CALL read_item(?)", id).Scan(&row.ID, &row.Version, &row.Value)
	return row, err
}

func (d onMySQL) write(ctx context.Context, row item) error {
	_, err := d.pool.ExecContext(ctx, "CALL write_item(?, ?, ?)", row.ID, row.Version, row.Value)
	return err
}
