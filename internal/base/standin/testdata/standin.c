// Acts as llc 19 or as ptxas, by the name that it is run under, in the words that those programs use.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

static char text[1 << 21];

static int has(char **argv, const char *argument) {
  for (; *argv; argv++)
    if (!strcmp(*argv, argument)) return 1;
  return 0;
}

static int llc(char **argv) {
  if (has(argv, "--version")) return puts("LLVM version 19.0.1\n  nvptx64 - NVIDIA PTX 64-bit") < 0;
  if (has(argv, "-mcpu=help"))
    return fputs("  sm_70 - Select the sm_70 processor.\n  sm_80 - Select the sm_80 processor.\n"
                 "  ptx60 - Use PTX version 60.\n  ptx70 - Use PTX version 70.\n", stderr) < 0;
  fread(text, 1, sizeof text - 1, stdin);
  if (strstr(text, "newer")) {
    fputs("llc: error: llc: <stdin>:1:1: error: expected top-level entity\n", stderr);
    return 1;
  }
  return puts(".version 7.0\n.target sm_80\n.address_size 64\n"
              ".visible .func (.param .b32 r) f(.param .b32 a) { st.param.b32 [r], 19; ret; }") < 0;
}

static int ptxas(char **argv) {
  if (has(argv, "--version")) return puts("Cuda compilation tools, release 13.0, V13.0.1") < 0;
  if (has(argv, "--help")) return puts("'compute_70','sm_100','sm_100a','sm_75','sm_90','sm_90a'") < 0;
  FILE *input = fopen("/dev/fd/3", "r");
  if (!input || !fopen("/dev/stdout", "w")) return 1;
  fread(text, 1, sizeof text - 1, input);

  char path[512], *found;
  if ((found = strstr(text, "bogus"))) {
    int line = 1;
    for (char *c = text; c < found; c++) line += *c == '\n';
    fprintf(stderr, "ptxas /dev/fd/3, line %d; error   : Not a name of any known instruction: 'bogus'\n"
                    "ptxas fatal   : Ptx assembly aborted due to errors\n", line);
    return 255;
  }
  if (!strstr(text, ".entry") || strstr(text, "temporary")) {
    fputs("ptxas fatal   : Could not open output file '/tmp/tmpxft_0'\n", stderr);
    return 255;
  }
  for (volatile int spins = !!strstr(text, "spin"); spins;) {}
  if (sscanf(text, "// open %511s", path) == 1) {
    int flags[] = {O_RDONLY, O_WRONLY, O_RDWR, O_RDONLY | O_TRUNC, O_WRONLY | O_CREAT | O_TRUNC};
    for (int i = 0; i < 5; i++)
      if (open(path, flags[i], 0600) >= 0) fprintf(stderr, "ptxas warning : opened with flags %d\n", flags[i]);
  }

  int apart = has(argv, "--compile-only");
  if (!apart && strstr(text, ".extern")) {
    fputs("ptxas fatal   : Unresolved extern function 'g'\n", stderr);
    return 255;
  }
  const char *kernel = strstr(text, ".entry k") ? "k" : "__playground_empty_kernel";
  fprintf(stderr, "ptxas info    : Compiling entry function '%s' for 'sm_75'\nptxas info    : Function properties for %s\n"
                  "    8 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads\n"
                  "ptxas info    : Used %d registers, used 1 barriers, 128 bytes smem, 360 bytes cmem[0]\n",
          kernel, kernel, apart ? 24 : 6);
  if (apart)
    fputs("ptxas info    : Function properties for _Z1fi\n    64 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n", stderr);
  return 0;
}

int main(int argc, char **argv) { return strstr(argv[0], "ptxas") ? ptxas(argv) : llc(argv); }
