// Precedes a particle fragment shader, so that gl_PointCoord also works on squares.
in highp vec2 glbake_point_coord;
#define gl_PointCoord glbake_point_coord
