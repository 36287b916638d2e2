#include <cstdio>

#include "reverse.h"

int main() {
  char word[] = "stressed";
  reverseOnDevice(word, sizeof word - 1);
  printf("%s\n", word);
}
