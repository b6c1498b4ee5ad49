/* A linker script that stands for one of CUDA's libraries. Rosehip has them all in two. */
INPUT(@anchor@)
