"""What both moderngl scripts draw with."""

from array import array

import moderngl


def make_quad(context: moderngl.Context, vertex: str, fragment: str) -> moderngl.VertexArray:
    program = context.program(vertex_shader=vertex, fragment_shader=fragment)
    corners = context.buffer(array("f", [0, 0, 0, 1, 1, 0, 1, 1]))
    return context.vertex_array(program, [(corners, "2f", "corner")], mode=moderngl.TRIANGLE_STRIP)


def set_uniforms(quad: moderngl.VertexArray, values: dict[str, object]) -> None:
    for name, value in values.items():
        if quad.program.get(name, None) is not None:
            quad.program[name].value = tuple(value) if isinstance(value, list) else value
