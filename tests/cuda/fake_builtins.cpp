// Stands for the library that lies beside NVRTC, and that NVRTC loads by name.

int fake_builtins = 0;
