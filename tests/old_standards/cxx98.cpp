// Compiled as C++98.
#include <mulcast/mulcast.h>
