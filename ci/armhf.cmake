# Debian's cross compiler for 32-bit Arm, with QEMU to run what it builds.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR armv7l)
set(CMAKE_C_COMPILER arm-linux-gnueabihf-gcc)
set(CMAKE_CXX_COMPILER arm-linux-gnueabihf-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-arm -L /usr/arm-linux-gnueabihf -cpu cortex-a15)
# GCC's notes about how its own earlier releases passed arguments do not concern us.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
