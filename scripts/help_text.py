"""Reads what a built glbake says of itself, for the reference, the man page and the completions."""

import re
import subprocess
from dataclasses import dataclass

# As print_option in src/cli/command.c lays it out: the help is at column 28, on this line or,
# after a long spelling, on the next.
OPTION = re.compile(r"^  (?P<spelling> *-(?:.{1,23}  |.*\n {28}))(?P<help>\S.*?)"
                    r"(?: \[\$(?P<variable>\w+)\])?$", re.M)


@dataclass(frozen=True)
class Option:
    names: tuple[str, ...]
    argument: str
    help: str
    variable: str = ""

    @property
    def choices(self) -> list[str]:
        """The words of a help that is only a list, as in "a (default), b or c; repeatable"."""
        bare = re.sub(r" \(.*?\)|;.*", "", self.help)
        is_list = self.argument and re.fullmatch(r"[\w-]+(, [\w-]+)* or [\w-]+", bare)
        return re.split(", | or ", bare) if is_list else []

    @property
    def takes_folder(self) -> bool:
        return self.argument == "DIR"

    @property
    def takes_file(self) -> bool:
        return bool(re.fullmatch(r"FILE|OUT|[A-Z]+\.[a-z]+", self.argument))


HELP = Option(("-h", "--help"), "", "show this help")


@dataclass(frozen=True)
class Group:
    title: str
    options: tuple[Option, ...]
    text: str


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    operands: str
    description: str
    opening: str
    groups: tuple[Group, ...]

    @property
    def options(self) -> list[Option]:
        return [option for group in self.groups for option in group.options] + [HELP]


def output_of(glbake: str, *arguments: str) -> str:
    return subprocess.check_output([glbake, *arguments], encoding="utf-8")


def parse_option(found: re.Match[str]) -> Option:
    words = found["spelling"].replace(", -", " -").split()
    names = tuple(word for word in words if word.startswith("-"))
    return Option(names, " ".join(words[len(names):]), found["help"], found["variable"] or "")


def parse_group(text: str) -> Group:
    title, _, rows = text.partition(":\n")
    unread = OPTION.sub("", rows).strip()
    if unread or not rows:
        raise ValueError(f"not a group of options: {unread or text}")
    return Group(title, tuple(map(parse_option, OPTION.finditer(rows))), text)


def read_command(glbake: str, name: str, summary: str) -> Command:
    opening, *groups, _ = output_of(glbake, name, "--help").split("\n\n")
    usage, _, description = opening.partition("\n")
    operands = usage.partition("[OPTION]...")[2].strip()
    return Command(name, summary, operands, description, opening, tuple(map(parse_group, groups)))


def read_commands(glbake: str) -> list[Command]:
    listed = re.findall(r"^  (\S+) +(.*)", output_of(glbake, "--help"), re.M)
    return [read_command(glbake, name, summary) for name, summary in listed]


def read_templates(glbake: str) -> dict[str, str]:
    """What `glbake init` can write, each with its description."""
    return dict(re.findall(r"^(\S+) *(.*)", output_of(glbake, "init"), re.M))
