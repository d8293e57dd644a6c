// How wide `mediump float` really is. No driver string says: on llvmpipe it depends on the
// processor.
#pragma once

#include "gl/context.h"

// Draws with the current context, which is `driver`'s. 16, 24 or 32; 0 after reporting a fault.
int mediump_measure_bits(const DriverInfo *driver, Diag *diag);
