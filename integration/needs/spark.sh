# Spark 4.3, for the Java 17 or later on the PATH.
"$(dirname "$0")/../../peers/spark" install
