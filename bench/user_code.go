package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed Initials.java
var initialsFunction []byte

func init() {
	register(suite{name: "usercode", doc: "a Java string UDF and a cat TRANSFORM over lineitem", peers: []string{skep, hive}, run: userCode})
}

func userCode(p *peer) error {
	if err := p.use(tpcH.dataset, parquet); err != nil || p.prepare {
		return err
	}
	classPath, err := p.jdbcDriver()
	if err != nil {
		return err
	}
	// Skep's worker runs on the JVM that Hive does.
	firstJar, _, _ := strings.Cut(classPath, ":")
	jdk := filepath.Join(firstJar, "../../jdk8/bin")
	jar, err := p.buildJar(jdk, classPath)
	if err != nil {
		return err
	}
	if p.name == skep {
		p.flags = []string{
			"--allow-user-code", "--hiveconf", "skep.user.code.classpath=" + classPath, "--hiveconf", "skep.user.code.java=" + jdk + "/java",
		}
		err = p.restart()
		if p.flags = nil; err == nil {
			err = p.use(tpcH.dataset, parquet)
		}
	}
	if err == nil {
		err = p.exec("ADD JAR "+jar, "CREATE TEMPORARY FUNCTION initials AS 'Initials'")
	}
	if err != nil {
		return err
	}
	p.total("A Java string UDF over lineitem", statement{name: "udf", sql: "SELECT count(i), sum(length(i)) FROM (SELECT initials(l_comment) i FROM lineitem) t"})
	p.total("TRANSFORM of lineitem through cat", statement{name: "transform", sql: `
		SELECT count(*), sum(k), sum(length(c))
		FROM (SELECT TRANSFORM (l_orderkey, l_shipdate, l_comment) USING 'cat' AS (k bigint, d string, c string) FROM lineitem) t`})
	return nil
}

// buildJar compiles the function into the cache, where the servers may read.
func (p *peer) buildJar(jdk, classPath string) (string, error) {
	jar := filepath.Join(p.cache, "initials.jar")
	if err := os.WriteFile(filepath.Join(p.scratch, "Initials.java"), initialsFunction, 0o666); err != nil {
		return "", err
	}
	for _, args := range [][]string{{"javac", "-proc:none", "-cp", classPath, "Initials.java"}, {"jar", "cf", jar, "Initials.class"}} {
		tool := exec.CommandContext(p.ctx, filepath.Join(jdk, args[0]), args[1:]...)
		tool.Dir = p.scratch
		if output, err := tool.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w: %s", args[0], err, output)
		}
	}
	return jar, nil
}
