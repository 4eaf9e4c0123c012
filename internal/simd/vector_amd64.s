//go:build !purego

#include "textflag.h"

// SPLAT fills the 32 bytes of y, whose low half is x, with c.
#define SPLAT(c, x, y) \
	MOVL         $c, AX; \
	VMOVD        AX, x;  \
	VPBROADCASTB x, y

// BITS packs the byte masks in Y4 and Y5 into the 64 bits of AX.
#define BITS \
	VPMOVMSKB Y4, AX;  \
	VPMOVMSKB Y5, DX;  \
	SHLQ      $32, DX; \
	ORQ       DX, AX

// TAKE moves the lowest bit of AX, as an offset from the start, to mem.
#define TAKE(mem) \
	TZCNTQ AX, DX; \
	BLSRQ  AX, AX; \
	ADDL   BX, DX; \
	MOVW   DX, mem

// func newlinesVector(dst *Offsets, src []byte) int
TEXT ·newlinesVector(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src_base+8(FP), SI
	MOVQ src_len+16(FP), CX
	SPLAT(0x0a, X0, Y0)
	XORL BX, BX // bytes done
	XORL R8, R8 // newlines found

	PCALIGN $32

block:
	VPCMPEQB (SI)(BX*1), Y0, Y4
	VPCMPEQB 32(SI)(BX*1), Y0, Y5
	BITS
	POPCNTQ  AX, R9

	// Log lines are long, so a block seldom ends more than one. Storing that
	// one unasked is cheaper than a branch that cannot be predicted.
	TAKE((DI)(R8*2))
	TESTQ AX, AX
	JNZ   crowded
	ADDQ  R9, R8

next:
	ADDQ $64, BX
	CMPQ BX, CX
	JB   block
	MOVQ R8, ret+32(FP)
	VZEROUPPER
	RET

crowded:
	INCQ  R8
	TAKE((DI)(R8*2))
	TESTQ AX, AX
	JNZ   crowded
	INCQ  R8
	JMP   next

// SPECIAL sets the bytes of y that are quotes, backslashes or control
// characters in mem. Flipping bit 1 moves the quote next to the controls.
#define SPECIAL(mem, y) \
	VMOVDQU  mem, y;     \
	VPXOR    Y0, y, Y6;  \
	VPMINUB  Y1, Y6, Y7; \
	VPCMPEQB Y6, Y7, Y7; \
	VPCMPEQB Y2, y, y;   \
	VPOR     Y7, y, y

// func markVector(m Marks, src []byte) uint64
TEXT ·markVector(SB), NOSPLIT, $0-56
	MOVQ m_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	SPLAT(0x02, X0, Y0)
	SPLAT(0x20, X1, Y1)
	SPLAT(0x5c, X2, Y2)
	LEAQ -64(SI)(CX*1), CX // the last 64 bytes

block:
	SPECIAL((SI), Y4)
	SPECIAL(32(SI), Y5)
	BITS
	MOVQ AX, (DI)
	ADDQ $8, DI
	ADDQ $64, SI
	CMPQ SI, CX
	JBE  block

	SPECIAL((CX), Y4)
	SPECIAL(32(CX), Y5)
	BITS
	MOVQ AX, ret+48(FP)
	VZEROUPPER
	RET
