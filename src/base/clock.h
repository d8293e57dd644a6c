// Time for measuring work. No pixel depends on it.
#pragma once

// Since some fixed moment.
double clock_seconds(void);

// For which the calling thread has had a processor.
double clock_thread_seconds(void);

// The same for all threads together. A signal handler may call it.
double clock_process_seconds(void);
