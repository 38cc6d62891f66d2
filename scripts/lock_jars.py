"""Write the lock of a Neo4j version: python scripts/lock_jars.py 5.26.30

Needs Maven. A lock has the format of sha256sum, with paths relative to a Maven repository.
"""

import argparse
import hashlib
import subprocess
import tempfile
from pathlib import Path

LOCKS = Path(__file__).resolve().parent.parent / "fcagraph" / "server"

POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>fcagraph</groupId><artifactId>lock</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>
  </dependency></dependencies>
</project>
"""


def lock(group: str, artifact: str, version: str) -> list[str]:
    """A line for the artifact and for each of its runtime dependencies."""
    with tempfile.TemporaryDirectory() as folder:
        pom = POM.format(group=group, artifact=artifact, version=version)
        Path(folder, "pom.xml").write_text(pom)
        options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true"]
        command = ["mvn", "--quiet", "--batch-mode", "--strict-checksums"]
        subprocess.run([*command, "dependency:copy-dependencies", *options], cwd=folder, check=True)
        repository = Path(folder, "target", "dependency")
        return [
            f"{hashlib.sha256(jar.read_bytes()).hexdigest()}  "
            f"{jar.relative_to(repository).as_posix()}\n"
            for jar in sorted(repository.rglob("*.jar"))
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    parser.add_argument("--browser", action="store_true", help="lock Neo4j Browser instead")
    arguments = parser.parse_args()
    group, artifact = (
        ("org.neo4j.client", "neo4j-browser") if arguments.browser else ("org.neo4j", "neo4j")
    )
    lines = lock(group, artifact, arguments.version)
    path = LOCKS / f"{artifact}-{arguments.version}.lock"
    path.write_text("".join(lines))
    print(f"{path.name}: {len(lines)} jars")


if __name__ == "__main__":
    main()
