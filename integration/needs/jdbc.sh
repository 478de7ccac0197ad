# Java 8, Hive 4's jars, and beeline 3.1, which runs on the 4.0.1 driver.
jars=$("$(dirname "$0")/../../peers/hive" classpath)
for artifact in org.apache.hive:hive-beeline:3.1.3 net.sf.supercsv:super-csv:2.2.0 jline:jline:2.14.6; do
  mvn -q -B dependency:copy -Dartifact=$artifact -DoutputDirectory=beeline
done
echo "$PWD/beeline/*:$jars" > classpath
ln -s "$PEERS/jdk8/bin" bin
