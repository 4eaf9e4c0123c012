//go:build !purego

#include "textflag.h"

// WEIGHTS gives each byte of V20 the value of its bit: 1, 2, 4, ... 128, twice.
#define WEIGHTS \
	MOVD $0x8040201008040201, R5; \
	VDUP R5, V20.D2

// BITS packs the byte masks in V0 to V3 into the 64 bits of R5. NEON has no
// instruction for that, so the bytes are weighted and added up in pairs.
#define BITS \
	VAND  V20.B16, V0.B16, V0.B16; \
	VAND  V20.B16, V1.B16, V1.B16; \
	VAND  V20.B16, V2.B16, V2.B16; \
	VAND  V20.B16, V3.B16, V3.B16; \
	VADDP V1.B16, V0.B16, V0.B16;  \
	VADDP V3.B16, V2.B16, V2.B16;  \
	VADDP V2.B16, V0.B16, V0.B16;  \
	VADDP V0.B16, V0.B16, V0.B16;  \
	VMOV  V0.D[0], R5

// func newlinesVector(dst *Offsets, src []byte) int
TEXT ·newlinesVector(SB), NOSPLIT, $0-40
	MOVD  dst+0(FP), R0
	MOVD  src_base+8(FP), R1
	MOVD  src_len+16(FP), R2
	WEIGHTS
	VMOVI $0x0a, V16.B16
	MOVD  ZR, R3 // bytes done
	MOVD  ZR, R4 // newlines found

block:
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	VCMEQ  V16.B16, V0.B16, V0.B16
	VCMEQ  V16.B16, V1.B16, V1.B16
	VCMEQ  V16.B16, V2.B16, V2.B16
	VCMEQ  V16.B16, V3.B16, V3.B16
	BITS
	CBZ    R5, next

take:
	RBIT R5, R6
	CLZ  R6, R6
	ADD  R3, R6
	MOVH R6, (R0)(R4<<1)
	ADD  $1, R4
	SUB  $1, R5, R6
	AND  R6, R5
	CBNZ R5, take

next:
	ADD  $64, R3
	CMP  R2, R3
	BLO  block
	MOVD R4, ret+32(FP)
	RET

// SPECIAL sets the bytes of v that are quotes, backslashes or control
// characters. Flipping bit 1 moves the quote next to the controls.
#define SPECIAL(v) \
	VEOR  V16.B16, v.B16, V4.B16;  \
	VUMIN V17.B16, V4.B16, V5.B16; \
	VCMEQ V4.B16, V5.B16, V5.B16;  \
	VCMEQ V18.B16, v.B16, v.B16;   \
	VORR  V5.B16, v.B16, v.B16

// MARKS leaves in R5 the marks of the 64 bytes at r.
#define MARKS(r) \
	VLD1 (r), [V0.B16, V1.B16, V2.B16, V3.B16]; \
	SPECIAL(V0); \
	SPECIAL(V1); \
	SPECIAL(V2); \
	SPECIAL(V3); \
	BITS

// func markVector(dst *byte, src []byte) uint64
TEXT ·markVector(SB), NOSPLIT, $0-40
	MOVD  dst+0(FP), R0
	MOVD  src_base+8(FP), R1
	MOVD  src_len+16(FP), R2
	WEIGHTS
	VMOVI $0x02, V16.B16
	VMOVI $0x20, V17.B16
	VMOVI $0x5c, V18.B16
	ADD   R1, R2
	SUB   $64, R2 // the last 64 bytes

block:
	MARKS(R1)
	MOVD.P R5, 8(R0)
	ADD    $64, R1
	CMP    R2, R1
	BLS    block

	MARKS(R2)
	MOVD R5, ret+32(FP)
	RET

// CLASS stores at R0, and moves that on, which bytes of V4 to V7 are those of v.
#define CLASS(v) \
	VCMEQ  v.B16, V4.B16, V0.B16; \
	VCMEQ  v.B16, V5.B16, V1.B16; \
	VCMEQ  v.B16, V6.B16, V2.B16; \
	VCMEQ  v.B16, V7.B16, V3.B16; \
	BITS;                         \
	MOVD.P R5, 8(R0)

// func classifyVector(dst *blockClasses, src []byte)
TEXT ·classifyVector(SB), NOSPLIT, $0-32
	MOVD  dst+0(FP), R0
	MOVD  src_base+8(FP), R1
	MOVD  src_len+16(FP), R2
	WEIGHTS
	VMOVI $0x22, V16.B16
	VMOVI $0x5c, V17.B16
	VMOVI $0x7b, V18.B16
	VMOVI $0x7d, V19.B16
	VMOVI $0x20, V21.B16 // turns a square bracket into a curly one

block:
	VLD1.P 64(R1), [V4.B16, V5.B16, V6.B16, V7.B16]
	CLASS(V16)
	CLASS(V17)
	VORR   V21.B16, V4.B16, V4.B16
	VORR   V21.B16, V5.B16, V5.B16
	VORR   V21.B16, V6.B16, V6.B16
	VORR   V21.B16, V7.B16, V7.B16
	CLASS(V18)
	CLASS(V19)
	SUB    $64, R2
	CBNZ   R2, block
	RET

// FIRST takes the byte mask in V0 of the 16 bytes at R3. If none is set and more of the
// R2 bytes are left, it goes to step for those. Otherwise it lowers R2 to the first.
#define FIRST(step) \
	VMOV V0.D[0], R5;    \
	CBNZ R5, found;      \
	ADD  $8, R3;         \
	VMOV V0.D[1], R5;    \
	CBNZ R5, found;      \
	ADD  $8, R3;         \
	CMP  R2, R3;         \
	BLO  step;           \
found:                       \
	RBIT R5, R5;         \
	CLZ  R5, R5;         \
	ADD  R5>>3, R3;      \
	CMP  R2, R3;         \
	CSEL LO, R3, R2, R2

// func copyPrintableVector(dst *byte, src []byte, stops Stops) int
TEXT ·copyPrintableVector(SB), NOSPLIT, $0-48
	MOVD  dst+0(FP), R0
	MOVD  src_base+8(FP), R1
	MOVD  src_len+16(FP), R2
	MOVHU stops+32(FP), R5
	VDUP  R5, V16.B16
	LSR   $8, R5
	VDUP  R5, V17.B16
	VMOVI $0x20, V18.B16
	VMOVI $0x5f, V19.B16 // DEL, less a space
	MOVD  ZR, R3         // bytes done

step:
	VLD1.P 16(R1), [V0.B16]
	VST1.P [V0.B16], 16(R0)
	VCMEQ  V16.B16, V0.B16, V1.B16
	VCMEQ  V17.B16, V0.B16, V2.B16
	VSUB   V18.B16, V0.B16, V0.B16 // moves the controls above all else
	VUMIN  V19.B16, V0.B16, V0.B16
	VCMEQ  V19.B16, V0.B16, V0.B16
	VORR   V1.B16, V0.B16, V0.B16
	VORR   V2.B16, V0.B16, V0.B16
	FIRST(step)
	MOVD   R2, ret+40(FP)
	RET

// func indexMarkVector(src []byte, i int) int
TEXT ·indexMarkVector(SB), NOSPLIT, $0-40
	MOVD  src_base+0(FP), R1
	MOVD  src_len+8(FP), R2
	MOVD  i+24(FP), R3
	ADD   R3, R1
	VMOVI $0x02, V16.B16
	VMOVI $0x20, V17.B16
	VMOVI $0x5c, V18.B16

step:
	VLD1.P 16(R1), [V0.B16]
	SPECIAL(V0)
	FIRST(step)
	MOVD   R2, ret+32(FP)
	RET
