#!/usr/bin/env bash
# Writes what javac says each method of a project refers to. Needs JDK 17 and Maven.
set -euo pipefail
if [ $# -ne 2 ]; then
  echo "usage: $0 PROJECT_DIR OUT.jsonl" >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
work=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}/oracle/java
# These runs are too short for the optimising compiler or a parallel collector to pay.
jvm=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)

mkdir -p "$work" "$(dirname "$2")"
class_path=$work/class-path-$(cksum <"$here/pom.xml" | cut -d' ' -f1)
if [ ! -s "$class_path" ]; then
  MAVEN_OPTS="${jvm[*]}" nice -n 15 mvn --batch-mode --quiet --file "$here/pom.xml" \
    -Dmaven.repo.local="$work/repository" -Dmdep.outputFile="$class_path" \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath
fi
nice -n 15 java "${jvm[@]}" -Xss16m --add-exports jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED \
  "$here/Oracle.java" "$1" "$(cat "$class_path")" "$2.partial"
mv "$2.partial" "$2"
