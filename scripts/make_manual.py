#!/usr/bin/env python3
"""Print the man page as scdoc, with glbake's own tables: make_manual.py GLBAKE TEMPLATE"""

import re
import sys
from pathlib import Path
from typing import Iterator

from help_text import Command, Group, Option, output_of, read_commands, read_templates


def escape(text: str) -> str:
    return re.sub(r"([\\*_+])", r"\\\1", text)


def prose(text: str) -> str:
    """One line of scdoc, with `code` in bold."""
    line = re.sub(r"`(.*?)`", r"*\1*", escape(" ".join(text.split())))
    # An empty bold span keeps a leading mark from starting a list, a table or a roff request.
    return line if line[:1].isalnum() else "**" + line


def option_entry(option: Option) -> str:
    names = ", ".join(f"*{escape(name)}*" for name in option.names)
    argument = f" _{escape(option.argument)}_" if option.argument else ""
    variable = f" (or set `{option.variable}`)" if option.variable else ""
    return f"{names}{argument}\n\t{prose(option.help + variable)}"


def command_paragraphs(commands: list[Command]) -> Iterator[str]:
    first_seen: dict[Group, str] = {}
    for command in commands:
        yield f"# GLBAKE {command.name.upper()}"
        yield f"*glbake {command.name}* [_OPTION_]... {escape(command.operands)}".rstrip()
        yield prose(command.description)
        for group in command.groups:
            yield f"## {group.title}"
            if first_seen.setdefault(group, command.name) == command.name:
                yield from map(option_entry, group.options)
            else:
                yield f"As for *glbake {first_seen[group]}*."


def entries(descriptions: dict[str, str]) -> str:
    return "\n\n".join(f"*{escape(name)}*\n\t{prose(text)}" for name, text in descriptions.items())


def main(glbake: str, template: Path) -> None:
    commands = read_commands(glbake)
    parts = {
        "VERSION": output_of(glbake, "--version").strip(),
        "SUMMARIES": entries({command.name: command.summary for command in commands}),
        "COMMANDS": "\n\n".join(command_paragraphs(commands)),
        "TEMPLATES": entries(read_templates(glbake)),
    }
    text = re.sub(r"@([A-Z]+)@", lambda name: parts[name[1]], template.read_text(encoding="utf-8"))
    sys.stdout.buffer.write(text.encode())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
