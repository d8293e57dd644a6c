// Preloaded, it plays another C library: each function that IEEE 754 does not fix is one bit off.
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

// OTHER_LIBM_ERROR makes the error larger, to show that the library is in use.
static double error(void) {
    const char *text = getenv("OTHER_LIBM_ERROR");
    return text ? strtod(text, NULL) : 0;
}

// All libraries agree on results such as cos(0) and pow(2, 3).
static double nudge(double exact) {
    return exact == round(exact) ? exact : nextafter(exact, INFINITY) * (1 + error());
}

static float nudgef(float exact) {
    return exact == roundf(exact) ? exact : nextafterf(exact, INFINITY);
}

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define OF_ONE(name)                                                                               \
    double name(double x) {                                                                        \
        return nudge(REAL(name)(x));                                                               \
    }                                                                                              \
    float name##f(float x) {                                                                       \
        return nudgef(REAL(name##f)(x));                                                           \
    }
#define OF_TWO(name)                                                                               \
    double name(double x, double y) {                                                              \
        return nudge(REAL(name)(x, y));                                                            \
    }                                                                                              \
    float name##f(float x, float y) {                                                              \
        return nudgef(REAL(name##f)(x, y));                                                        \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
OF_ONE(sin)
OF_ONE(cos)
OF_ONE(tan)
OF_ONE(asin)
OF_ONE(acos)
OF_ONE(atan)
OF_ONE(exp)
OF_ONE(exp2)
OF_ONE(expm1)
OF_ONE(log)
OF_ONE(log1p)
OF_ONE(cbrt)
OF_TWO(pow)
OF_TWO(atan2)
OF_TWO(hypot)

void sincos(double x, double *sine, double *cosine) {
    *sine = nudge(REAL(sin)(x));
    *cosine = nudge(REAL(cos)(x));
}

void sincosf(float x, float *sine, float *cosine) {
    *sine = nudgef(REAL(sinf)(x));
    *cosine = nudgef(REAL(cosf)(x));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
