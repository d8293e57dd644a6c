// Ends the process with a message on standard error and EXIT_MACHINE when the driver hangs or
// crashes, since the call that did so never returns.
#pragma once

#include "render/watch.h"

Watch watchdog_install(double timeout_seconds);
