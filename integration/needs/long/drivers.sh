# The older JDBC drivers, each in its folder. Their standalone jars lack only Hadoop's configuration classes.
for version in 2.3.9 3.1.3; do
  mvn -q -B dependency:copy -Dartifact=org.apache.hive:hive-jdbc:$version:jar:standalone -DoutputDirectory=$version
done
