/* What each colour means, in every view. Each is a pair, as a TlStateLook wants it: for a light
 * theme, then for a dark one. doc/timelines.md has the same table.
 *
 * States keep Trace Compass's meanings in hues after Okabe and Ito, which stay distinct for the
 * colour-blind. Sleep is muted, so that activity stands out. Threads and functions have no colour
 * here: tl_palette_pick() gives them softer ones, which do not pass for states. */
#pragma once

/* On a CPU. Green also stands for running where a view does not tell the modes apart. */
#define TL_COLOURS_USER 0x009e73, 0x1fb58a
#define TL_COLOURS_SYSCALL 0x0072b2, 0x3d8bd0
#define TL_COLOURS_RUNNING 0x56b4e9, 0x92cdee /* Other kernel code, or an unknown mode. */
#define TL_COLOURS_INTERRUPT 0xcc79a7, 0xd98cb8
#define TL_COLOURS_SOFTIRQ 0xe69f00, 0xe0a526

/* Off the CPUs. */
#define TL_COLOURS_WAIT_CPU 0xd55e00, 0xe8772b
#define TL_COLOURS_BLOCKED 0xe6d77f, 0x7d7440
#define TL_COLOURS_TIMER 0xb8a6d9, 0x9d8ac4
#define TL_COLOURS_DISK 0x8f6b4a, 0xb08862
#define TL_COLOURS_NETWORK 0x8a9a2b, 0xa3b34a

/* Nothing ran, or nothing is known. */
#define TL_COLOURS_IDLE 0xd9dcde, 0x4d5052
#define TL_COLOURS_UNKNOWN 0x9a9fa3, 0x80858a

/* Threads, functions or events taken together. */
#define TL_COLOURS_THREAD 0x9aa9bd, 0x76869c

/* Something measured: a counter, a latency, bytes read and written. */
#define TL_COLOURS_COUNTER 0x5e5ca8, 0xa3a1ec
#define TL_COLOURS_READ 0x35626e, 0x5f9aa8
#define TL_COLOURS_WRITE 0xd4b896, 0xd9c3a5

/* Lost events, a failure, or slower than before; and faster than before. */
#define TL_COLOURS_TROUBLE 0xc01c28, 0xf2665e
#define TL_COLOURS_BETTER 0x2bb8c4, 0x25a3ad
