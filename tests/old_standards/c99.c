/* Compiled as C99. */
#include <mulcast/mulcast.h>
