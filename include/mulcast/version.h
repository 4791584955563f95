/* The version of these headers, for C and C++. */
#ifndef MULCAST_VERSION_H
#define MULCAST_VERSION_H

#define MULCAST_VERSION_MAJOR 0
#define MULCAST_VERSION_MINOR 2
#define MULCAST_VERSION_PATCH 0

/* Encodes a version as one integer, in release order: 1.2.3 is 10203. */
#define MULCAST_MAKE_VERSION(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))
#define MULCAST_VERSION \
  MULCAST_MAKE_VERSION(MULCAST_VERSION_MAJOR, MULCAST_VERSION_MINOR, MULCAST_VERSION_PATCH)

#endif /* MULCAST_VERSION_H */
