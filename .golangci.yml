version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, durationcheck, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      exclude-functions:
        # There is nowhere to report a terminal that cannot be written.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    depguard:
      rules:
        # From the table in docs/reference/architecture.md, by: go test ./internal/architecture -update
        cachetest:
          files: ["${base-path}/cachetest/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/harness$
            - github.com/cachelab/cachelab/internal/language$
            - github.com/cachelab/cachelab/internal/report$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
        harness:
          files: ["${base-path}/harness/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/internal/app/service$
            - github.com/cachelab/cachelab/internal/appfile$
            - github.com/cachelab/cachelab/internal/docker$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/plan$
            - github.com/cachelab/cachelab/internal/servers$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/host$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/internal/suggest$
            - github.com/cachelab/cachelab/internal/trial$
            - github.com/cachelab/cachelab/internal/userfile$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        scenarios:
          files: ["${base-path}/scenarios/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/actions$
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/internal/alias$
            - github.com/cachelab/cachelab/internal/expect$
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/metric$
            - github.com/cachelab/cachelab/internal/naming$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/steady$
            - github.com/cachelab/cachelab/internal/suggest$
            - github.com/cachelab/cachelab/internal/userfile$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        workloads:
          files: ["${base-path}/workloads/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/popularity$
            - github.com/cachelab/cachelab/internal/rowid$
        strategies:
          files: ["${base-path}/strategies/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/naming$
            - github.com/cachelab/cachelab/internal/rowid$
        faults:
          files: ["${base-path}/faults/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/naming$
        actions:
          files: ["${base-path}/actions/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/naming$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/strategies$
        record:
          files: ["${base-path}/record/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/expect$
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/lru$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/metric$
            - github.com/cachelab/cachelab/internal/released$
            - github.com/cachelab/cachelab/internal/stats$
            - github.com/cachelab/cachelab/internal/timing$
        plots:
          files: ["${base-path}/plots/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/hanzi$
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/language$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/metric$
            - github.com/cachelab/cachelab/internal/narrow$
            - github.com/cachelab/cachelab/internal/timeline$
            - github.com/cachelab/cachelab/record$
        internal/plan:
          files: ["${base-path}/internal/plan/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/actions$
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/internal/app/fleet$
            - github.com/cachelab/cachelab/internal/app/service$
            - github.com/cachelab/cachelab/internal/appfile$
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/redisclient$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/servers$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/host$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/internal/steady$
            - github.com/cachelab/cachelab/internal/theory$
            - github.com/cachelab/cachelab/internal/warm$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        internal/trial:
          files: ["${base-path}/internal/trial/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/internal/app$
            - github.com/cachelab/cachelab/internal/app/fleet$
            - github.com/cachelab/cachelab/internal/app/service$
            - github.com/cachelab/cachelab/internal/checker$
            - github.com/cachelab/cachelab/internal/engine$
            - github.com/cachelab/cachelab/internal/journey$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/nemesis$
            - github.com/cachelab/cachelab/internal/plan$
            - github.com/cachelab/cachelab/internal/redisclient$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/servers$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/link$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/internal/warm$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        internal/engine:
          files: ["${base-path}/internal/engine/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/journey$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/timing$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/workloads$
        internal/app:
          files: ["${base-path}/internal/app/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/actions$
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/internal/checker$
            - github.com/cachelab/cachelab/internal/engine$
            - github.com/cachelab/cachelab/internal/journey$
            - github.com/cachelab/cachelab/internal/warm$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        internal/app/fleet:
          files: ["${base-path}/internal/app/fleet/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/actions$
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/internal/app$
            - github.com/cachelab/cachelab/internal/checker$
            - github.com/cachelab/cachelab/internal/engine$
            - github.com/cachelab/cachelab/internal/journey$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/redisclient$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/internal/warm$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
        internal/app/service:
          files: ["${base-path}/internal/app/service/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/app$
            - github.com/cachelab/cachelab/internal/app/program$
            - github.com/cachelab/cachelab/internal/appfile$
            - github.com/cachelab/cachelab/internal/checker$
            - github.com/cachelab/cachelab/internal/engine$
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/internal/servers/tap$
            - github.com/cachelab/cachelab/internal/userfile$
            - github.com/cachelab/cachelab/internal/warm$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        internal/app/program:
          files: ["${base-path}/internal/app/program/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/appfile$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/host$
            - github.com/cachelab/cachelab/internal/servers/tap$
            - github.com/cachelab/cachelab/internal/userfile$
        internal/appfile:
          files: ["${base-path}/internal/appfile/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/suggest$
            - github.com/cachelab/cachelab/internal/userfile$
        internal/audit:
          files: ["${base-path}/internal/audit/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/app/program$
            - github.com/cachelab/cachelab/internal/appfile$
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/keypattern$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/scorecard$
            - github.com/cachelab/cachelab/internal/servers$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/internal/servers/tap$
            - github.com/cachelab/cachelab/internal/suggest$
            - github.com/cachelab/cachelab/internal/userfile$
        internal/checker:
          files: ["${base-path}/internal/checker/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/engine$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/record$
        internal/nemesis:
          files: ["${base-path}/internal/nemesis/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/actions$
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/record$
        internal/warm:
          files: ["${base-path}/internal/warm/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/redisclient$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/internal/steady$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        internal/redisclient:
          files: ["${base-path}/internal/redisclient/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/checker$
            - github.com/cachelab/cachelab/internal/engine$
            - github.com/cachelab/cachelab/internal/servers/redis$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
        internal/servers:
          files: ["${base-path}/internal/servers/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/docker$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/db/mysql$
            - github.com/cachelab/cachelab/internal/servers/db/postgres$
            - github.com/cachelab/cachelab/internal/servers/host$
            - github.com/cachelab/cachelab/internal/servers/redis$
        internal/servers/host:
          files: ["${base-path}/internal/servers/host/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/docker$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/servers/link$
            - github.com/cachelab/cachelab/internal/servers/override$
        internal/servers/link:
          files: ["${base-path}/internal/servers/link/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/servers/override$
        internal/servers/tap:
          files: ["${base-path}/internal/servers/tap/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/servers/db$
        internal/servers/override:
          files: ["${base-path}/internal/servers/override/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/servers/redis:
          files: ["${base-path}/internal/servers/redis/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/servers/host$
            - github.com/cachelab/cachelab/internal/servers/link$
            - github.com/cachelab/cachelab/internal/servers/override$
        internal/servers/db:
          files: ["${base-path}/internal/servers/db/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/servers/override$
        internal/servers/db/postgres:
          files: ["${base-path}/internal/servers/db/postgres/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/host$
            - github.com/cachelab/cachelab/internal/servers/link$
            - github.com/cachelab/cachelab/internal/servers/override$
        internal/servers/db/mysql:
          files: ["${base-path}/internal/servers/db/mysql/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/internal/servers/db$
            - github.com/cachelab/cachelab/internal/servers/host$
            - github.com/cachelab/cachelab/internal/servers/link$
            - github.com/cachelab/cachelab/internal/servers/override$
        internal/docker:
          files: ["${base-path}/internal/docker/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/theory:
          files: ["${base-path}/internal/theory/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        internal/popularity:
          files: ["${base-path}/internal/popularity/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/steady:
          files: ["${base-path}/internal/steady/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/popularity$
            - github.com/cachelab/cachelab/internal/rowid$
            - github.com/cachelab/cachelab/strategies$
            - github.com/cachelab/cachelab/workloads$
        internal/explain:
          files: ["${base-path}/internal/explain/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/plan$
            - github.com/cachelab/cachelab/internal/steady$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/workloads$
        internal/search:
          files: ["${base-path}/internal/search/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/harness$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
        internal/calibrate:
          files: ["${base-path}/internal/calibrate/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/harness$
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
        internal/twins:
          files: ["${base-path}/internal/twins/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/harness$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
        internal/audit/proof:
          files: ["${base-path}/internal/audit/proof/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/capture:
          files: ["${base-path}/internal/capture/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/suggest$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/workloads$
        internal/report:
          files: ["${base-path}/internal/report/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/capture$
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/junit$
            - github.com/cachelab/cachelab/internal/language$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/metric$
            - github.com/cachelab/cachelab/internal/naming$
            - github.com/cachelab/cachelab/internal/suggest$
            - github.com/cachelab/cachelab/plots$
            - github.com/cachelab/cachelab/record$
        internal/scorecard:
          files: ["${base-path}/internal/scorecard/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/junit$
            - github.com/cachelab/cachelab/internal/language$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/report$
            - github.com/cachelab/cachelab/internal/timeline$
            - github.com/cachelab/cachelab/plots$
        internal/timeline:
          files: ["${base-path}/internal/timeline/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/message$
        internal/junit:
          files: ["${base-path}/internal/junit/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/web:
          files: ["${base-path}/internal/web/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/faults$
            - github.com/cachelab/cachelab/harness$
            - github.com/cachelab/cachelab/internal/alias$
            - github.com/cachelab/cachelab/internal/course$
            - github.com/cachelab/cachelab/internal/hanzi$
            - github.com/cachelab/cachelab/internal/journey$
            - github.com/cachelab/cachelab/internal/language$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/metric$
            - github.com/cachelab/cachelab/internal/narrow$
            - github.com/cachelab/cachelab/internal/report$
            - github.com/cachelab/cachelab/internal/servers$
            - github.com/cachelab/cachelab/plots$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
            - github.com/cachelab/cachelab/strategies$
        internal/gallery:
          files: ["${base-path}/internal/gallery/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/alias$
            - github.com/cachelab/cachelab/internal/course$
            - github.com/cachelab/cachelab/internal/language$
            - github.com/cachelab/cachelab/internal/message$
            - github.com/cachelab/cachelab/internal/report$
            - github.com/cachelab/cachelab/plots$
            - github.com/cachelab/cachelab/record$
            - github.com/cachelab/cachelab/scenarios$
        internal/pictures:
          files: ["${base-path}/internal/pictures/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/harness$
            - github.com/cachelab/cachelab/internal/web$
        internal/course:
          files: ["${base-path}/internal/course/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/language$
            - github.com/cachelab/cachelab/scenarios$
        internal/alias:
          files: ["${base-path}/internal/alias/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/journey:
          files: ["${base-path}/internal/journey/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/workloads$
        internal/narrow:
          files: ["${base-path}/internal/narrow/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/record$
        internal/released:
          files: ["${base-path}/internal/released/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/message$
        internal/metric:
          files: ["${base-path}/internal/metric/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/human$
            - github.com/cachelab/cachelab/internal/message$
        internal/stats:
          files: ["${base-path}/internal/stats/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/message:
          files: ["${base-path}/internal/message/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/language$
        internal/language:
          files: ["${base-path}/internal/language/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/hanzi:
          files: ["${base-path}/internal/hanzi/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/expect:
          files: ["${base-path}/internal/expect/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/lru$
            - github.com/cachelab/cachelab/internal/suggest$
        internal/userfile:
          files: ["${base-path}/internal/userfile/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/keypattern:
          files: ["${base-path}/internal/keypattern/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/rowid:
          files: ["${base-path}/internal/rowid/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/naming:
          files: ["${base-path}/internal/naming/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/suggest:
          files: ["${base-path}/internal/suggest/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/timing:
          files: ["${base-path}/internal/timing/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/human:
          files: ["${base-path}/internal/human/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/lru:
          files: ["${base-path}/internal/lru/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        internal/labtest:
          files: ["${base-path}/internal/labtest/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
          allow:
            - github.com/cachelab/cachelab/internal/docker$
        internal/labtest/runtier:
          files: ["${base-path}/internal/labtest/runtier/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        examples/go-service:
          files: ["${base-path}/examples/go-service/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        examples/audit/news:
          files: ["${base-path}/examples/audit/news/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/cachelab/cachelab/, desc: see docs/reference/architecture.md}]
        # End of the table's rules.
        postgres-driver:
          # The examples and the scoreboard's apps are users' services, and no part of the lab.
          files: ["$all", "!$test", "!${base-path}/internal/servers/db/postgres/*.go", "!${base-path}/examples/**", "!${base-path}/scoreboard/**"]
          list-mode: lax
          deny: [{pkg: github.com/jackc/, desc: only internal/servers/db/postgres talks to PostgreSQL}]
        mysql-driver:
          files: ["$all", "!$test", "!${base-path}/internal/servers/db/mysql/*.go", "!${base-path}/examples/**"]
          list-mode: lax
          allow: [github.com/go-mysql-org/go-mysql/mysql$] # the protocol's constants, which a tap needs too
          deny:
            - {pkg: github.com/go-sql-driver/, desc: only internal/servers/db/mysql talks to MySQL}
            - {pkg: github.com/go-mysql-org/, desc: only internal/servers/db/mysql talks to MySQL}
  exclusions:
    rules:
      # Files that were written are closed by name, and the error is checked.
      - linters: [errcheck]
        source: "defer .*Close\\("
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
