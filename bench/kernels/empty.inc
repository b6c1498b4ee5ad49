KERNEL void empty(void) {}
