package host

import (
	"slices"
	"strconv"
	"strings"
)

// MariaDB is the Name of a program of the kind MySQL that is not MySQL itself.
const MariaDB = "MariaDB"

// Where Debian and Homebrew put the server. Debian leaves /usr/sbin off most users' PATH.
var mysqlHomes = []string{
	"/usr/sbin", "/opt/homebrew/opt/mysql*/bin", "/opt/homebrew/opt/mariadb*/bin",
	"/usr/local/opt/mysql*/bin", "/usr/local/opt/mariadb*/bin", "/usr/local/mysql/bin",
}

func wantedMySQL() Program {
	// These hold the programs and no service. The second has one that the first needs to make a data folder.
	wanted := Program{Name: "MySQL or MariaDB", Package: "mariadb-server-core mariadb-client-core", kind: MySQL}
	if usesBrew() {
		wanted.Package = "mariadb"
	}
	return wanted
}

// findMySQL takes the first mysqld on the PATH, which lets a user choose. A recent MariaDB has only its own name.
func findMySQL() Program {
	program := wantedMySQL().find("mysqld", mysqlHomes)
	if program.Problem == "" {
		return program
	}
	if other := wantedMySQL().find("mariadbd", mysqlHomes); other.Path != "" {
		return other
	}
	return program
}

// MySQLOfVersion judges a running server by what VERSION() gives.
func MySQLOfVersion(version string) Program { return wantedMySQL().found("mysqld", "Ver "+version) }

// identifyMySQL tells the two products apart, and returns what was printed from the version on.
// Their --version begins with the program's path, which may hold digits and either name.
func (p *Program) identifyMySQL(printed string) string {
	_, version, runs := strings.Cut(printed, "Ver ")
	switch {
	case strings.Contains(version, MariaDB):
		p.Name, p.oldest = MariaDB, "10.6" // the first with JSON_TABLE
	case runs:
		p.Name, p.oldest = "MySQL", "8"
	}
	return version
}

// isOlder compares versions such as 10.6 and 10.11.2.
func isOlder(version, than string) bool {
	numbers := func(version string) (parts []int) {
		for part := range strings.SplitSeq(version, ".") {
			number, _ := strconv.Atoi(part)
			parts = append(parts, number)
		}
		return parts
	}
	return slices.Compare(numbers(version), numbers(than)) < 0
}
