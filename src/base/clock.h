// Time for measuring work. No pixel depends on it.
#pragma once

// Since some fixed moment.
double clock_seconds(void);
