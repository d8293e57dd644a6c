#!/usr/bin/env python3
"""Write a C file that holds files of the source tree: embed_files.py OUT.c ROOT FILE..."""

import sys
from pathlib import Path


def c_array(name: str, data: bytes) -> str:
    rows = (",".join(map(str, data[at:at + 32])) + "," for at in range(0, len(data), 32))
    return "static const unsigned char %s[] = {\n%s0};\n" % (name, "\n".join(rows))


def main(out: Path, root: Path, files: list[Path]) -> None:
    arrays, entries = [], []
    for index, file in enumerate(files):
        data = file.read_bytes()
        name = file.resolve().relative_to(root.resolve()).as_posix()
        arrays.append(c_array(f"file_{index}", data))
        entries.append(
            f'{{.kind = SOURCE_BUILT_IN, .path = "<glbake>/{name}", .identity = "{name}", '
            f'.folder = "", .bytes = (const char *)file_{index}, .size = {len(data)}}},\n'
        )
    out.write_text(
        '#include "base/embedded.h"\n'
        + "".join(arrays)
        + "const Source embedded_files[] = {\n" + "".join(entries) + "};\n"
        + f"const size_t embedded_file_count = {len(files)};\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
