#define BLUE 0.0
