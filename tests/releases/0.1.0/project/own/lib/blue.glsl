#ifndef BLUE
#define BLUE 0.4
#endif
