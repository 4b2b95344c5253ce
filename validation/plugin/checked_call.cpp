#include "validation/plugin/checked_call.hpp"

#include <array>

#include "support/random.hpp"

// Loads the callee-saved registers from `registers`, calls the kernel, and stores them there again.
// The unwinding directives let an exception pass through.
extern "C" std::int32_t ew_call_with_registers(ew_job* job, const void* a, const void* b, void* out,
                                               decltype(ew_backend::run) kernel,
                                               std::uint64_t* registers);

#if defined(__x86_64__)
asm(R"(
  .pushsection .text
  .globl ew_call_with_registers
  .hidden ew_call_with_registers
  .type ew_call_with_registers, @function
ew_call_with_registers:
  .cfi_startproc
  .irp name, rbx, rbp, r12, r13, r14, r15, r9
  push %\name
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %\name, 0
  .endr
  .irp name, rbx, rbp, r12, r13, r14, r15
  mov (%r9), %\name
  add $8, %r9
  .endr
  call *%r8
  mov (%rsp), %r9
  .irp name, rbx, rbp, r12, r13, r14, r15
  mov %\name, (%r9)
  add $8, %r9
  .endr
  pushfq
  pop %rcx
  and $0x400, %ecx
  xor %rcx, (%r9)
  cld
  .irp name, r9, r15, r14, r13, r12, rbp, rbx
  pop %\name
  .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .size ew_call_with_registers, . - ew_call_with_registers
  .popsection
)");
#elif defined(__arm__)
// `kernel` and `registers` arrive on the stack. Each core register takes the low half of its slot.
asm(R"(
  .pushsection .text
  .p2align 2
  .globl ew_call_with_registers
  .hidden ew_call_with_registers
  .type ew_call_with_registers, %function
ew_call_with_registers:
  .fnstart
  push {r3-r11, lr}
  .save {r3-r11, lr}
  vpush {d8-d15}
  .vsave {d8-d15}
  ldr ip, [sp, #108]
  .irp name, r4, r5, r6, r7, r8, r9, r10, r11
  ldr \name, [ip], #8
  .endr
  vldm ip, {d8-d15}
  ldr ip, [sp, #104]
  blx ip
  ldr ip, [sp, #108]
  .irp name, r4, r5, r6, r7, r8, r9, r10, r11
  str \name, [ip], #8
  .endr
  vstm ip, {d8-d15}
  vpop {d8-d15}
  pop {r3-r11, pc}
  .fnend
  .size ew_call_with_registers, . - ew_call_with_registers
  .popsection
)");
#else
asm(R"(
  .pushsection .text
  .p2align 2
  .globl ew_call_with_registers
  .hidden ew_call_with_registers
  .type ew_call_with_registers, %function
ew_call_with_registers:
  .cfi_startproc
  .irp name, x30, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, d8, d9, d10, d11, d12, d13, d14, d15, x5
  str \name, [sp, -16]!
  .cfi_adjust_cfa_offset 16
  .cfi_rel_offset \name, 0
  .endr
  .irp name, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, d8, d9, d10, d11, d12, d13, d14, d15
  ldr \name, [x5], 8
  .endr
  blr x4
  ldr x5, [sp]
  .irp name, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, d8, d9, d10, d11, d12, d13, d14, d15
  str \name, [x5], 8
  .endr
  .irp name, x5, d15, d14, d13, d12, d11, d10, d9, d8, x29, x28, x27, x26, x25, x24, x23, x22, x21, x20, x19, x30
  ldr \name, [sp], 16
  .cfi_adjust_cfa_offset -16
  .endr
  ret
  .cfi_endproc
  .size ew_call_with_registers, . - ew_call_with_registers
  .popsection
)");
#endif

namespace ew::plugin {

CheckedCall call_checked(decltype(ew_backend::run) kernel, ew_job* job, const void* a,
                         const void* b, void* out) {
#if defined(__x86_64__)
  constexpr std::array kNames = {"rbx", "rbp", "r12", "r13", "r14", "r15", "the direction flag"};
#elif defined(__arm__)
  constexpr std::array kNames = {"r4", "r5", "r6",  "r7",  "r8",  "r9",  "r10", "r11",
                                 "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"};
#else
  constexpr std::array kNames = {"x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27",
                                 "x28", "d8",  "d9",  "d10", "d11", "d12", "d13", "d14", "d15"};
#endif
  std::array<std::uint64_t, kNames.size()> registers{};
  for (std::size_t i = 0; i < registers.size(); ++i) registers[i] = mix(0, i);
  CheckedCall call{ew_call_with_registers(job, a, b, out, kernel, registers.data()), {}};
  for (std::size_t i = 0; i < registers.size(); ++i) {
    if (registers[i] == mix(0, i)) continue;
    call.clobbered.append(call.clobbered.empty() ? "" : ", ").append(kNames[i]);
  }
  return call;
}

}  // namespace ew::plugin
