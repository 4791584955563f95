/* What the C test programs share. */
#pragma once

#include <mulcast/mulcast.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static mulcast_message message;

static void check(int holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\nlast message: %s\n", line, what, message.text);
  exit(EXIT_FAILURE);
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define SUCCEEDS(call) CHECK((call) == MULCAST_OK)
#define FAILS(call, error, words) CHECK((call) == (error) && strstr(message.text, words) != nullptr)
#define HOLDS(array, type, ...) \
  CHECK(memcmp(array, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})) == 0)

static mulcast_type* parse(const char* text, int32_t packing) {
  mulcast_type* type = nullptr;
  SUCCEEDS(mulcast_type_parse(text, packing, &type, &message));
  return type;
}
