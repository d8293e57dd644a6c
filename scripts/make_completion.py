#!/usr/bin/env python3
"""Print a shell's completion, with glbake's own tables: make_completion.py GLBAKE TEMPLATE"""

import re
import sys
from pathlib import Path
from shlex import quote
from typing import Iterable, Iterator

from help_text import Command, Option, read_commands, read_templates


def bash_table(name: str, rows: dict[str, str]) -> str:
    """A function that prints the row of its argument, and fails if there is none."""
    cases = "".join(f"    {quote(key)}) printf %s {quote(row)} ;;\n" for key, row in rows.items())
    return f"_glbake_{name}() {{\n    case $1 in\n{cases}    *) return 1 ;;\n    esac\n}}\n"


def bash_values(option: Option) -> str:
    if option.takes_folder:
        return "<folder>"
    return "<file>" if option.takes_file else " ".join(option.choices)


def bash_tables(commands: list[Command], templates: dict[str, str]) -> Iterator[str]:
    names = " ".join(command.name for command in commands)
    yield f"_glbake_commands() {{\n    printf %s {quote(names)}\n}}\n"
    yield bash_table("options", {
        command.name: " ".join(name for option in command.options for name in option.names)
        for command in commands})
    yield bash_table("values", {
        f"{command.name} {name}": bash_values(option)
        for command in commands for option in command.options if option.argument
        for name in option.names})
    yield bash_table("operands", {
        command.name: " ".join(templates) if "TEMPLATE" in command.operands else "<file>"
        for command in commands if command.operands})


def zsh_escape(text: str) -> str:
    return re.sub(r"([\\\[\]:])", r"\\\1", text)


def zsh_action(option: Option) -> str:
    if option.takes_folder:
        return "_files -/"
    if option.takes_file:
        return "_files"
    return f"({' '.join(option.choices)})" if option.choices else " "


def zsh_specs(command: Command) -> Iterator[str]:
    for option in command.options:
        for name in option.names:
            # The star is on every option, since glbake lets any be repeated.
            if option.argument:
                message = option.argument.replace(":", "\\:")
                yield (f"*{name}{'=' if name.startswith('--') else '+'}[{zsh_escape(option.help)}]"
                       f":{message}:{zsh_action(option)}")
            else:
                yield f"*{name}[{zsh_escape(option.help)}]"
    for operand in command.operands.split():
        action = "{_describe template templates}" if "TEMPLATE" in operand else "_files"
        yield f"{'*' if '...' in operand else ''}:{operand.strip('[.]')}:{action}"


def zsh_array(name: str, items: Iterable[str]) -> str:
    return f"{name}=(\n" + "".join(f"    {quote(item)}\n" for item in items) + ")"


def zsh_tables(commands: list[Command], templates: dict[str, str]) -> Iterator[str]:
    yield zsh_array("commands", (f"{command.name}:{command.summary}" for command in commands))
    yield zsh_array("templates", (f"{name}:{text}" for name, text in templates.items()))
    yield "case $subcommand in"
    for command in commands:
        yield f"{command.name}) {zsh_array('specs', zsh_specs(command))} ;;"
    yield "esac"


def main(glbake: str, template: Path) -> None:
    make_tables = {".bash": bash_tables, ".zsh": zsh_tables}[template.suffix]
    tables = "\n".join(make_tables(read_commands(glbake), read_templates(glbake)))
    # The file is sourced; its first line is only there for the linter to find it.
    text = template.read_text(encoding="utf-8").removeprefix("#!/bin/bash\n")
    sys.stdout.buffer.write(text.replace("# @TABLES@", tables.rstrip()).encode())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
