"""Inputs that repeat one small thing: time and memory must grow no faster than their size."""

import resource

import pytest

from harness import IS_SANITIZED

MIB = 1 << 20


def capped(seconds):
    """Options for a run with 1 GiB, and with processor time that a busy machine does not use up."""
    def cap():
        # AddressSanitizer reserves terabytes of address space, and is several times slower.
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        limit = seconds * (20 if IS_SANITIZED else 1)
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
    return {"preexec_fn": cap}


def fill(piece, size=MIB):
    return piece * (size // len(piece))


@pytest.mark.parametrize(
    "lines, seconds", [("x\n", 1), ("#\n", 2), ("#line\nx\n", 2), ("#if 0\nx\n#endif\n", 2)]
)
def test_an_include_of_tiny_lines_is_refused_before_they_are_listed(work, lines, seconds):
    work.write("a.glsl", fill(lines, 16 * MIB - 100))
    message = work.refuse(work.write("m.frag", '#include "a.glsl"\n' * 2), **capped(seconds))
    assert message == (
        "a.glsl:1:1: error: with its includes, the shader is larger than the limit of 16 MiB\n"
    )


def test_common_code_of_tiny_lines_counts_towards_the_limit(work):
    tiny = work.write("a.glsl", fill("x\n", 9 * MIB))
    job = {"layers": [{"type": "shader", "common": tiny, "fragment": tiny}]}
    assert "larger than the limit of 16 MiB" in work.refuse(job, **capped(1))
