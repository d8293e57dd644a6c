#include "param/ease.h"

#include <math.h>

#define FAMILY(name) "ease_in_" name, "ease_out_" name, "ease_in_out_" name

const char *const ease_names[] = {"linear",         "step",
                                  "smoothstep",     "ease",
                                  "ease_in",        "ease_out",
                                  "ease_in_out",    FAMILY("sine"),
                                  FAMILY("quad"),   FAMILY("cubic"),
                                  FAMILY("quart"),  FAMILY("quint"),
                                  FAMILY("expo"),   FAMILY("circ"),
                                  FAMILY("back"),   FAMILY("elastic"),
                                  FAMILY("bounce"), 0};

enum { EASE_SMOOTHSTEP = 2, FIRST_CSS_EASE, FIRST_FAMILY_EASE = FIRST_CSS_EASE + 4 };
typedef enum { SINE, QUAD, CUBIC, QUART, QUINT, EXPO, CIRC, BACK, ELASTIC, BOUNCE } Family;

static double bezier(double first, double second, double s) {
    return 3 * s * (1 - s) * ((1 - s) * first + s * second) + s * s * s;
}

// The keywords of CSS Easing Functions, as control points x1, y1, x2, y2.
static double css_ease(int index, double x) {
    static const double points[][4] = {
        {0.25, 0.1, 0.25, 1}, {0.42, 0, 1, 1}, {0, 0, 0.58, 1}, {0.42, 0, 0.58, 1}};
    const double *p = points[index];
    double s = 0.5;
    for (int halving = 2; halving < 48; halving++)
        s += ldexp(bezier(p[0], p[2], s) < x ? 1 : -1, -halving);
    return bezier(p[1], p[3], s);
}

// A fall and three rebounds, each a quarter as high as the last.
static double bounce_out(double x) {
    double time = x * 2.75;
    if (time < 1)
        return time * time;
    double half_width = time < 2 ? 0.5 : time < 2.5 ? 0.25 : 0.125;
    double from_peak = time - (3 - 3 * half_width);
    return 1 - half_width * half_width + from_peak * from_peak;
}

static double family_in(Family family, double x) {
    if (x <= 0)
        return 0;
    switch (family) {
    case SINE:
        return 1 - cos(x * M_PI_2);
    case EXPO:
        return exp2(10 * (x - 1));
    case CIRC:
        return 1 - sqrt(1 - x * x);
    case BACK:
        return x * x * (x + 1.70158 * (x - 1)); // dips by a tenth
    case ELASTIC:
        return exp2(10 * (x - 1)) * cos((x - 1) * 2 * M_PI / 0.3);
    case BOUNCE:
        return 1 - bounce_out(1 - x);
    default:
        return pow(x, 2 + (int)family - QUAD);
    }
}

static double family_ease(int index, double x) {
    Family family = (Family)(index / 3);
    if (index % 3 == 0)
        return family_in(family, x);
    if (index % 3 == 1)
        return 1 - family_in(family, 1 - x);
    return x < 0.5 ? family_in(family, 2 * x) / 2 : 1 - family_in(family, 2 - 2 * x) / 2;
}

double ease_apply(int ease, double progress) {
    if (progress <= 0 || progress >= 1)
        return progress >= 1;
    if (ease == EASE_LINEAR)
        return progress;
    if (ease == EASE_STEP)
        return 0;
    if (ease == EASE_SMOOTHSTEP)
        return progress * progress * (3 - 2 * progress);
    if (ease < FIRST_FAMILY_EASE)
        return css_ease(ease - FIRST_CSS_EASE, progress);
    return family_ease(ease - FIRST_FAMILY_EASE, progress);
}
