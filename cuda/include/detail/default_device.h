/* For NVRTC's option -default-device: a function that does not say where it runs is the device's too. */
#pragma clang force_cuda_host_device begin
