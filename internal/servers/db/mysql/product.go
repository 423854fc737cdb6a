package mysql

import (
	"fmt"
	"path"
	"slices"

	"github.com/cachelab/cachelab/internal/servers/host"
)

// product is the program that serves: MySQL or MariaDB.
type product struct {
	name    string // as a server is called in proofs, and as go-mysql calls its flavor
	program string
}

const mariaDB = "mariadb"

func productOf(setup host.Setup) product {
	if setup.Product == host.MariaDB {
		return product{mariaDB, setup.Program}
	}
	return product{"mysql", setup.Program}
}

// storage is given to the making of the data folder too. The server writes each commit to the
// system, so a crash of its process loses none, and never waits for the disk.
func storage(at host.Place) []string {
	return []string{
		"--innodb-flush-method=nosync",
		"--innodb-flush-log-at-trx-commit=2",
		"--innodb-doublewrite=0",
		"--innodb-use-native-aio=0", // which containers often forbid
		"--sync-binlog=0",
		"--tmpdir=" + at.Dir,
	}
}

func dataFolder(at host.Place) string { return path.Join(at.Dir, "data") }

// initialize is the command that makes the data folder.
func (p product) initialize(at host.Place) []string {
	command := []string{p.program, "--no-defaults", "--initialize-insecure", "--auto-generate-certs=OFF"}
	if p.name == mariaDB {
		installer := path.Join(path.Dir(p.program), "../bin/mariadb-install-db")
		command = []string{installer, "--no-defaults", "--skip-test-db", "--skip-name-resolve"}
	}
	return slices.Concat(command, []string{"--datadir=" + dataFolder(at)}, storage(at))
}

func (p product) command(at host.Place, connections int) []string {
	shared := []string{
		p.program, "--no-defaults",
		"--datadir", dataFolder(at), // a word of its own, by which cachelab clean knows the lab's servers
		"--bind-address=" + at.Listen.IP,
		fmt.Sprint("--port=", at.Listen.Port),
		"--socket=socket", // in the data folder, whose whole path may be too long for one
		"--pid-file=pid",
		"--init-file=" + path.Join(at.Dir, accountsFile),
		"--secure-file-priv=" + at.Dir,
		"--skip-name-resolve",
		// Twice the pool, since a closed connection's thread may still be asleep in its query.
		fmt.Sprint("--max-connections=", 2*connections+20),
		"--back-log=1024",
		"--max-allowed-packet=1G",
		"--character-set-server=utf8mb4",
		"--performance-schema=ON",
		"--performance-schema-instrument=statement/sp/%=OFF", // only the calls are counted, and not what is in them
		"--innodb-buffer-pool-size=1G",
		"--innodb-buffer-pool-load-at-startup=OFF",
		"--innodb-stats-auto-recalc=OFF",
		"--server-id=1",
		"--log-bin=binlog",
	}
	own := []string{"--loose-mysqlx=OFF", "--auto-generate-certs=OFF", "--tls-version="}
	if p.name == mariaDB {
		own = []string{"--skip-ssl", "--binlog-format=ROW"} // MySQL's default, and an option that it is retiring
	}
	return slices.Concat(shared, storage(at), own)
}

// accountsFile is run at each start, before the server takes connections. It keeps the passwords out of the process list.
const accountsFile = "accounts.sql"

func accounts(setup host.Setup) string {
	return fmt.Sprintf(`SET sql_log_bin = 0;
		CREATE DATABASE IF NOT EXISTS %[1]s;
		CREATE USER IF NOT EXISTS %[2]s IDENTIFIED BY '%[3]s';
		GRANT ALL ON *.* TO %[2]s WITH GRANT OPTION;
		CREATE USER IF NOT EXISTS %[4]s IDENTIFIED BY '%[5]s';
		GRANT EXECUTE ON %[1]s.* TO %[4]s;
		DROP USER IF EXISTS root@localhost;
		`, labSchema, labUser, setup.Password, serviceUser, setup.ServicePassword)
}
