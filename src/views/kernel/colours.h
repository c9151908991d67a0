/* The colours of kernel states, each as a TlStateLook wants them: for a light theme, then a dark.
 *
 * They keep Trace Compass's meanings in hues after Okabe and Ito, which stay distinct for the
 * colour-blind. Waiting is muted, so that activity stands out. */
#pragma once

#define TL_COLOURS_USER 0x009e73, 0x1fb58a
#define TL_COLOURS_SYSCALL 0x0072b2, 0x3d93d6
#define TL_COLOURS_RUNNING 0x56b4e9, 0x86c5e8
#define TL_COLOURS_INTERRUPT 0xcc79a7, 0xd98cb8
#define TL_COLOURS_SOFTIRQ 0xe69f00, 0xe0a526
#define TL_COLOURS_WAIT_CPU 0xd55e00, 0xe8772b
#define TL_COLOURS_BLOCKED 0xe6d77f, 0x7d7440
#define TL_COLOURS_IDLE 0xd9dcde, 0x4d5052
#define TL_COLOURS_UNKNOWN 0x9a9fa3, 0x80858a
#define TL_COLOURS_THREAD 0x8296b0, 0x8296b0
#define TL_COLOURS_COUNTER 0x5e5ca8, 0xa3a1ec
