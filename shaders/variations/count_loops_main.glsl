// Follows a vertex shader whose loops are counted, and whose main() has been renamed.
void main() {
    glbake_counted_main();
    glbake_vertex_overran = float(glbake_looped_too_long());
}
