version: "2"

run:
  build-tags: [integration, long]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable: [bodyclose, depguard, durationcheck, errorlint, gocheckcompilerdirectives, nilnesserr, rowserrcheck, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # Hive's error texts start with a capital (ST1005), and an embedded field may be named for clarity (QF1008).
      checks: [all, -ST1005, -QF1008]
    depguard:
      # Imports point down this list, never up: each rule denies the layers above its own. Tests are exempt.
      rules:
        service:
          files: ["${base-path}/service/**", "${base-path}/shell/**", "${base-path}/client/**", "!$test"]
          deny: [
            &cmd {pkg: github.com/skepdb/skep/cmd}]
        session:
          files: ["${base-path}/session/**", "!$test"]
          deny: [
            *cmd,
            &service {pkg: github.com/skepdb/skep/service},
            &gen-go {pkg: github.com/skepdb/skep/gen-go}]
        driver:
          files: ["${base-path}/engine/driver/**", "!$test"]
          deny: [
            *cmd, *service, *gen-go,
            &session {pkg: github.com/skepdb/skep/session}]
        statements:
          files: ["${base-path}/engine/processor/**", "${base-path}/engine/hook/**", "${base-path}/engine/explain/**", "${base-path}/engine/ddl/**", "${base-path}/engine/describe/**", "${base-path}/engine/task/**",
            "${base-path}/engine/load/**", "${base-path}/engine/sink/**", "${base-path}/engine/scan/**", "${base-path}/engine/transaction/**", "${base-path}/engine/usercode/**", "!$test"]
          deny: [
            *cmd, *service, *session, *gen-go,
            &driver {pkg: github.com/skepdb/skep/engine/driver}]
        duckdb:
          files: ["${base-path}/engine/duckdb/**", "${base-path}/engine/spark/**", "${base-path}/engine/sqlprint/**", "!$test"]
          deny: [
            *cmd, *service, *session, *driver, *gen-go,
            &processor {pkg: github.com/skepdb/skep/engine/processor},
            &hook {pkg: github.com/skepdb/skep/engine/hook},
            &explain {pkg: github.com/skepdb/skep/engine/explain},
            &ddl {pkg: github.com/skepdb/skep/engine/ddl},
            &describe {pkg: github.com/skepdb/skep/engine/describe},
            &load {pkg: github.com/skepdb/skep/engine/load},
            &sink {pkg: github.com/skepdb/skep/engine/sink},
            &scan {pkg: github.com/skepdb/skep/engine/scan},
            &transaction {pkg: github.com/skepdb/skep/engine/transaction},
            &usercode {pkg: github.com/skepdb/skep/engine/usercode},
            &task {pkg: github.com/skepdb/skep/engine/task}]
        analyzer:
          files: ["${base-path}/engine/analyzer/**", "!$test"]
          deny: [
            *cmd, *service, *session, *driver, *processor, *hook, *explain, *ddl, *describe, *load, *sink, *scan, *transaction, *usercode, *task, *gen-go,
            &duckdb {pkg: github.com/skepdb/skep/engine/duckdb}]
        engine:
          files: ["${base-path}/engine/*.go", "!$test"]
          deny: [
            *cmd, *service, *session, *driver, *processor, *hook, *explain, *ddl, *describe, *load, *sink, *scan, *transaction, *usercode, *task, *duckdb, *gen-go,
            &analyzer {pkg: github.com/skepdb/skep/engine/analyzer}]
        plan:
          files: ["${base-path}/engine/plan/**", "!$test"]
          deny: [
            *cmd, *service, *session, *driver, *processor, *hook, *explain, *ddl, *describe, *load, *sink, *scan, *transaction, *usercode, *task, *duckdb, *analyzer, *gen-go,
            &contract {pkg: github.com/skepdb/skep/engine$}]
        function:
          files: ["${base-path}/engine/function/**", "!$test"]
          deny: [
            *cmd, *service, *session, *driver, *processor, *hook, *explain, *ddl, *describe, *load, *sink, *scan, *transaction, *usercode, *task, *duckdb, *analyzer, *contract, *gen-go,
            &plan {pkg: github.com/skepdb/skep/engine/plan}]
        syntax:
          files: ["${base-path}/engine/syntax/**", "!$test"]
          deny: [
            *cmd, *service, *session, *driver, *processor, *hook, *explain, *ddl, *describe, *load, *sink, *scan, *transaction, *usercode, *task, *duckdb, *analyzer, *contract, *plan, *gen-go,
            &function {pkg: github.com/skepdb/skep/engine/function}]
        catalog:
          files: ["${base-path}/catalog/**", "!$test"]
          deny: [
            *cmd, *service, *session, *gen-go,
            &engine {pkg: github.com/skepdb/skep/engine}]
        auth:
          files: ["${base-path}/auth/**", "!$test"]
          deny: [
            *cmd, *service, *session, *engine, *gen-go,
            &catalog {pkg: github.com/skepdb/skep/catalog}]
        metastore:
          files: ["${base-path}/metastore/**", "!$test"]
          deny: [
            *cmd, *service, *session, *catalog, *engine, *gen-go,
            &auth {pkg: github.com/skepdb/skep/auth}]
        warehouse:
          files: ["${base-path}/warehouse/**", "!$test"]
          deny: [
            *cmd, *service, *session, *catalog, *auth, *engine, *gen-go,
            &metastore {pkg: github.com/skepdb/skep/metastore}]
        convert:
          files: ["${base-path}/convert/**", "${base-path}/charset/**", "${base-path}/hivejson/**", "${base-path}/javaformat/**", "${base-path}/javaregex/**", "${base-path}/timezone/**", "${base-path}/xmlpath/**", "!$test"]
          deny: [
            *cmd, *service, *session, *catalog, *auth, *metastore, *engine, *gen-go,
            &warehouse {pkg: github.com/skepdb/skep/warehouse}]
        batch:
          files: ["${base-path}/batch/**", "!$test"]
          deny: [
            *cmd, *service, *session, *catalog, *auth, *metastore, *warehouse, *engine, *gen-go,
            &convert {pkg: github.com/skepdb/skep/convert}]
        types:
          files: ["${base-path}/types/**", "!$test"]
          deny: [
            *cmd, *service, *session, *catalog, *auth, *metastore, *warehouse, *convert, *engine, *gen-go,
            &batch {pkg: github.com/skepdb/skep/batch}]
        settings:
          files: ["${base-path}/settings/**", "!$test"]
          deny: [
            *cmd, *service, *session, *catalog, *auth, *metastore, *warehouse, *convert, *batch, *engine, *gen-go,
            &types {pkg: github.com/skepdb/skep/types}]
        hiveerr:
          files: ["${base-path}/hiveerr/**", "!$test"]
          deny: [
            *cmd, *service, *session, *catalog, *auth, *metastore, *warehouse, *convert, *batch, *types, *engine, *gen-go,
            &settings {pkg: github.com/skepdb/skep/settings}]
