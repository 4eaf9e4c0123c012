//go:build !purego

#include "textflag.h"

// BYTES declares four times the byte c, to fill a register from.
#define BYTES(name, c) \
	DATA  name<>(SB)/4, $(c*0x01010101); \
	GLOBL name<>(SB), RODATA|NOPTR, $4

BYTES(newline, 0x0a)
BYTES(flip, 0x82)
BYTES(ordinary, 0xa1)  // the first byte after the quote, flipped
BYTES(backslash, 0xde) // flipped

// BITS packs the byte masks in Y4 and Y5 into the 64 bits of AX.
#define BITS \
	VPMOVMSKB Y4, AX;  \
	VPMOVMSKB Y5, DX;  \
	SHLQ      $32, DX; \
	ORQ       DX, AX

// TAKE moves the lowest bit of AX, as an offset from the start, to mem, and
// sets the zero flag if no bit is left.
#define TAKE(mem) \
	TZCNTQ AX, DX;  \
	ADDL   BX, DX;  \
	MOVW   DX, mem; \
	BLSRQ  AX, AX

// func newlinesVector(dst *Offsets, src []byte) int
TEXT ·newlinesVector(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src_base+8(FP), SI
	MOVQ src_len+16(FP), CX
	VPBROADCASTD newline<>(SB), Y0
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
	JNZ   crowded
	INCQ  R8
	JMP   next

// SPECIAL sets the bytes of y that are quotes, backslashes or control
// characters in mem. Flipping bit 1 moves the quote next to the controls, and
// flipping bit 7 lets a signed comparison do for an unsigned one.
#define SPECIAL(mem, y) \
	VPXOR    mem, Y0, Y6; \
	VPCMPEQB Y6, Y2, y;   \
	VPCMPGTB Y6, Y1, Y6;  \
	VPOR     Y6, y, y

// func markVector(dst *byte, src []byte) uint64
TEXT ·markVector(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         src_base+8(FP), SI
	MOVQ         src_len+16(FP), CX
	VPBROADCASTD flip<>(SB), Y0
	VPBROADCASTD ordinary<>(SB), Y1
	VPBROADCASTD backslash<>(SB), Y2
	LEAQ         -64(SI)(CX*1), CX   // the last 64 bytes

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
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

BYTES(quotes, 0x22)
BYTES(backslashes, 0x5c)
BYTES(openers, 0x7b)
BYTES(closers, 0x7d)
BYTES(curl, 0x20) // turns a square bracket into a curly one

// CLASS stores in mem which bytes of Y7 and Y8 are those of y.
#define CLASS(y, mem) \
	VPCMPEQB Y7, y, Y4; \
	VPCMPEQB Y8, y, Y5; \
	BITS;               \
	MOVQ     AX, mem

// func classifyVector(dst *blockClasses, src []byte)
TEXT ·classifyVector(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         src_base+8(FP), SI
	MOVQ         src_len+16(FP), CX
	VPBROADCASTD quotes<>(SB), Y0
	VPBROADCASTD backslashes<>(SB), Y1
	VPBROADCASTD openers<>(SB), Y2
	VPBROADCASTD closers<>(SB), Y3
	VPBROADCASTD curl<>(SB), Y6

block:
	VMOVDQU (SI), Y7
	VMOVDQU 32(SI), Y8
	CLASS(Y0, (DI))
	CLASS(Y1, 8(DI))
	VPOR    Y6, Y7, Y7
	VPOR    Y6, Y8, Y8
	CLASS(Y2, 16(DI))
	CLASS(Y3, 24(DI))
	ADDQ    $32, DI
	ADDQ    $64, SI
	SUBQ    $64, CX
	JNZ     block
	VZEROUPPER
	RET

BYTES(one, 0x01)
BYTES(printable, 0x21) // the first such byte, plus one

// FIRST takes the byte mask in Y4 of the 32 bytes at BX. If none is set and more of the
// CX bytes are left, it goes to step for those. Otherwise it lowers CX to the first.
#define FIRST(step) \
	VPMOVMSKB Y4, AX; \
	TZCNTL    AX, DX; \
	ADDQ      BX, DX; \
	CMPQ      DX, CX; \
	JAE       done;   \
	ADDQ      $32, BX; \
	TESTL     AX, AX; \
	JZ        step;   \
	MOVQ      DX, CX; \
done:

// func copyPrintableVector(dst *byte, src []byte, stops Stops) int
TEXT ·copyPrintableVector(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         src_base+8(FP), SI
	MOVQ         src_len+16(FP), CX
	LEAQ         stops+32(FP), AX
	VPBROADCASTB (AX), Y0
	VPBROADCASTB 1(AX), Y1
	VPBROADCASTD one<>(SB), Y2
	VPBROADCASTD printable<>(SB), Y3
	XORL         BX, BX              // bytes done

step:
	VMOVDQU   (SI)(BX*1), Y4
	VMOVDQU   Y4, (DI)(BX*1)
	VPCMPEQB  Y4, Y0, Y5
	VPCMPEQB  Y4, Y1, Y6
	VPADDB    Y4, Y2, Y4 // makes DEL and all above it negative, or zero
	VPCMPGTB  Y4, Y3, Y4
	VPOR      Y5, Y6, Y5
	VPOR      Y4, Y5, Y4
	FIRST(step)
	MOVQ CX, ret+40(FP)
	VZEROUPPER
	RET

// func indexMarkVector(src []byte, i int) int
TEXT ·indexMarkVector(SB), NOSPLIT, $0-40
	MOVQ         src_base+0(FP), SI
	MOVQ         src_len+8(FP), CX
	MOVQ         i+24(FP), BX
	VPBROADCASTD flip<>(SB), Y0
	VPBROADCASTD ordinary<>(SB), Y1
	VPBROADCASTD backslash<>(SB), Y2

step:
	SPECIAL((SI)(BX*1), Y4)
	FIRST(step)
	MOVQ CX, ret+32(FP)
	VZEROUPPER
	RET

// SIXTEEN declares sixteen bytes, in two words.
#define SIXTEEN(name, low, high) \
	DATA  name<>+0(SB)/8, low;  \
	DATA  name<>+8(SB)/8, high; \
	GLOBL name<>(SB), RODATA|NOPTR, $16

SIXTEEN(midnight, $"00:00:00", $".000000 ")
SIXTEEN(most, $0x0905000905000902, $0x0009090909090900)   // 29:59:59.999999, less midnight
SIXTEEN(digits, $0x8080070604030100, $0x80800e0d0c0b0a09) // where those are, in pairs
SIXTEEN(tens, $0x010a010a010a010a, $0x010a010a010a010a)
SIXTEEN(units, $0x00000001003c0e10, $0x0000000100642710)  // 3600, 60, 1 and 10000, 100, 1
BYTES(brackets, 0x5d)

#define CLOCK  6
#define CALLER 30

// func KlogHeader(src *byte) (sec, micros, colon, bracket, line int)
TEXT ·KlogHeader(SB), NOSPLIT, $0-48
	MOVQ src+0(FP), SI

	VMOVDQU    CLOCK(SI), X0
	VPSUBB     midnight<>(SB), X0, X0
	VPSUBUSB   most<>(SB), X0, X1
	VPTEST     X1, X1
	JNZ        unusual
	VPSHUFB    digits<>(SB), X0, X0
	VPMADDUBSW tens<>(SB), X0, X0
	VPMADDWD   units<>(SB), X0, X0
	VPHADDD    X0, X0, X0
	VPMOVZXDQ  X0, X0
	VMOVQ      X0, sec+8(FP)
	VPEXTRQ    $1, X0, micros+16(FP)

	VPBROADCASTD brackets<>(SB), Y0
	VPCMPEQB     CALLER(SI), Y0, Y4
	VPCMPEQB     (CALLER+32)(SI), Y0, Y5
	BITS
	JZ           unusual
	TZCNTQ       AX, AX
	ADDQ         $CALLER, AX
	MOVQ         AX, bracket+32(FP)

	// As word.TrailingNumber, but with the last digit in the lowest byte.
	MOVL   -4(SI)(AX*1), BX
	BSWAPL BX
	XORL   $0x30303030, BX
	LEAL   0x76767676(BX), CX
	ORL    BX, CX
	ANDL   $0x80808080, CX    // the bytes that are no digits
	TZCNTL CX, DX
	SHRL   $3, DX
	NOTQ   DX
	ADDQ   DX, AX
	MOVQ   AX, colon+24(FP)
	BLSIL  CX, CX
	SHRL   $7, CX
	DECL   CX
	ANDL   CX, BX
	BSWAPL BX
	IMUL3L $0xa01, BX, BX
	SHRL   $8, BX
	ANDL   $0xff00ff, BX
	IMUL3L $0x640001, BX, BX
	SHRL   $16, BX
	MOVQ   BX, line+40(FP)
	VZEROUPPER
	RET

unusual:
	MOVQ $0, bracket+32(FP)
	VZEROUPPER
	RET
