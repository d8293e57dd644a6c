#!/usr/bin/env python3
"""Write a C file with a digest of all that glbake is built from: OUT.c OUT.d ROOT"""

import hashlib
import sys
from pathlib import Path

BUILT_FROM = ["src/**/*.[ch]", "src/**/meson.build", "shaders/**/*", "data/test-card.png",
              "meson.build"]


def main(out: Path, dependencies: Path, root: Path) -> None:
    names = sorted(path.relative_to(root).as_posix() for pattern in BUILT_FROM
                   for path in root.glob(pattern) if path.is_file() and path.name[0] != ".")
    digest = hashlib.sha256()
    for name in names:
        data = (root / name).read_bytes()
        digest.update(f"{name} {len(data)}\n".encode() + data)
    out.write_text('#include "suite/digest.h"\n'
                   f"const uint64_t digest_of_build = 0x{digest.hexdigest()[:16]}U;\n")
    escapes = str.maketrans({" ": "\\ ", "#": "\\#", "$": "$$"})
    paths = (str(root / name).translate(escapes) for name in names)
    dependencies.write_text(f"{out}: {' '.join(paths)}\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
